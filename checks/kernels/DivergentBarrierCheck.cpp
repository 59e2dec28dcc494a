//===--- DivergentBarrierCheck.cpp - cuda-tidy ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class DivergentBarrierCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

void DivergentBarrierCheck::analyze(Unit &TU) {
  for (const DivergentBarrier &Fault : TU.get<Pointers>().threads().Barriers) {
    std::string Message =
        "whether a thread reaches this barrier depends on its own data, so "
        "only some threads of the block may wait here";
    if (Fault.StaleRead)
      Message = say("{0} has returned before this barrier, so {1} goes on to "
                    "read shared memory that was never written",
                    thread(*Fault.Absent), thread(*Fault.Arrives));
    else if (Fault.Arrives)
      Message = say("{0} waits at this barrier, but {1} does not reach it",
                    thread(*Fault.Arrives), thread(*Fault.Absent));
    report(Finding(Fault.Barrier, Message)
               .note(Fault.StaleRead, "read here")
               .noteScenario(Fault.When));
  }
}

CUDA_TIDY_DEFINE_CHECK(DivergentBarrier)

} // namespace clang::tidy::cuda
