//===--- DevicePointerOnHostCheck.cpp - cuda-tidy -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class DevicePointerOnHostCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

void DevicePointerOnHostCheck::analyze(Unit &TU) {

  for (const HostAccess &Access : TU.get<Pointers>().Accesses) {
    if (Access.Used.space() != Space::Device || Access.HandedOn)
      continue;
    const std::string Name = nameOr(Access.Used.Target, "this pointer");
    const bool IsThrust =
        Access.Through && outerNamespace(Access.Through) == "thrust";
    Finding F(
        Access.Where,
        Access.Through
            ? say("'{0}' runs on the host, but {1} points to device memory{2}",
                  Access.Through->getNameAsString(), Name,
                  IsThrust ? "; pass 'thrust::device' or a 'thrust::device_ptr'"
                           : "")
            : say("the host {0} through {1}, which points to device memory",
                  Access.Writes ? "writes" : "reads", Name));
    report(F.noteOrigin(Access.Used.Target));
  }
}

CUDA_TIDY_DEFINE_CHECK(DevicePointerOnHost)

} // namespace clang::tidy::cuda
