//===--- MissingSyncCheck.cpp - cuda-tidy ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class MissingSyncCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

void MissingSyncCheck::analyze(Unit &TU) {
  for (const HostAccess &Access : TU.get<Pointers>().Accesses) {
    if (!Access.InFlight)
      continue;
    const Transfer &Work = *Access.InFlight;
    const StringRef Worker =
        Work.ByKernel ? "a kernel" : "an asynchronous copy";
    report(
        Finding(Access.Where, say("the host {0} {1} while {2} may still be {3} "
                                  "it; synchronise first",
                                  Access.Writes ? "writes" : "reads",
                                  nameOr(Access.Used.Target, "this buffer"),
                                  Worker, Work.Writes ? "writing" : "reading"))
            .note(Work.Started, Work.ByKernel ? "the kernel is launched here"
                                              : "the copy starts here")
            .noteOrigin(Access.Used.Target));
  }
}

CUDA_TIDY_DEFINE_CHECK(MissingSync)

} // namespace clang::tidy::cuda
