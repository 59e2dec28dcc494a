//===--- HostPointerOnDeviceCheck.cpp - cuda-tidy -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class HostPointerOnDeviceCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

void HostPointerOnDeviceCheck::analyze(Unit &TU) {
  // One finding a launch, with a note for each further buffer.
  llvm::MapVector<const Launch *, Finding> ByLaunch;
  for (const ForeignAccess &Access : TU.get<Pointers>().threads().Foreign) {
    if (!isPageable(Access.Target->Where) || Access.Freed)
      continue;
    const Launch &L = *Access.Launched;
    const std::string Name = nameOr(Access.Target, "an object");
    Finding First(L.Where,
                  say("{0} uses {1}, which is {2}; the GPU cannot reach it",
                      quoted(L.Kernel), Name, memoryKind(*Access.Target)));
    Finding &F = ByLaunch.insert({&L, First}).first->second;
    for (const Pointer &Argument : L.Arguments)
      if (Argument.Target == Access.Target && Argument.Written)
        F.note(Argument.Written->getBeginLoc(),
               say("{0} is passed here", Name));
    F.note(Access.Access, say("the kernel dereferences {0} here", Name))
        .noteOrigin(Access.Target);
  }
  for (const Finding &F : llvm::make_second_range(ByLaunch))
    report(F);
  for (const LibraryLaunch &L : TU.get<Pointers>().LibraryLaunches)
    report(Finding(L.Where,
                   say("'{0}' runs on the device, but uses {1}, which is {2}",
                       L.Algorithm->getNameAsString(),
                       nameOr(L.Target, "an object"), memoryKind(*L.Target)))
               .noteOrigin(L.Target));
}

CUDA_TIDY_DEFINE_CHECK(HostPointerOnDevice)

} // namespace clang::tidy::cuda
