//===--- Barriers.h - Barriers that only some threads reach -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_BARRIERS_H
#define CUDA_TIDY_ANALYSIS_KERNEL_BARRIERS_H

#include "analysis/kernel/Replay.h"

namespace clang::tidy::cuda {

class BarrierQuery : public Query {
public:
  void onStep(Replay &Run, unsigned Index, const Column &Mask) override;

  /// By step.
  llvm::MapVector<unsigned, DivergentBarrier> faults(size_t Threads) const;
  /// Whether groups of threads wait for each other apart, so that a barrier
  /// does not divide the whole block's accesses into phases.
  bool hasTeams() const;

private:
  struct Partial {
    unsigned Index;
    DivergentBarrier Fault;
    Column Mask;
  };
  std::vector<Partial> Found;
  bool PartlyOrdered = false;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_BARRIERS_H
