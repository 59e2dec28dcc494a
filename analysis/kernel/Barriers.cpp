//===--- Barriers.cpp - Barriers that only some threads reach -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Barriers.h"

namespace clang::tidy::cuda {

void BarrierQuery::onStep(Replay &Run, unsigned Index, const Column &Mask) {
  const Step &S = Run.step(Index);
  if ((S.Is != Step::Barrier && S.Is != Step::Order) ||
      Run.allRunningAreHere(Mask))
    return;
  PartlyOrdered |= S.Is == Step::Order;
  if (S.Is == Step::Order || Mask.isContrived() || Run.Returned.isContrived())
    return;
  DivergentBarrier Fault{.Barrier = S.Where};
  // Made-up data would give made-up threads.
  for (size_t Lane = Run.Threads; Lane-- && !(Mask.Doubts & PerThread);)
    if (Mask[Lane])
      Fault.Arrives = Run.threadId(Lane);
    else if (!Run.Returned[Lane])
      Fault.Absent = Run.threadId(Lane);
  Found.push_back({Index, Fault, Mask});
}

bool BarrierQuery::hasTeams() const {
  return llvm::any_of(Found, [&](const Partial &Other) {
    return Column::of(Other.Mask, Found.front().Mask, std::bit_and()).none();
  });
}

llvm::MapVector<unsigned, DivergentBarrier>
BarrierQuery::faults(size_t Threads) const {
  auto SplitsAWarp = [&](const Partial &Barrier) {
    for (size_t Lane = 0; Lane < Threads; ++Lane)
      if (Barrier.Mask[Lane] != Barrier.Mask[Lane - Lane % WarpSize])
        return true;
    return false;
  };
  // Whole warps that wait at different barriers are a producer and a consumer.
  llvm::MapVector<unsigned, DivergentBarrier> Faults;
  if ((!hasTeams() && !PartlyOrdered) || llvm::any_of(Found, SplitsAWarp))
    for (const Partial &Barrier : Found)
      Faults.insert({Barrier.Index, Barrier.Fault});
  return Faults;
}

} // namespace clang::tidy::cuda
