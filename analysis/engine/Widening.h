//===--- Widening.h - Generalises the state at a loop's head ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ENGINE_WIDENING_H
#define CUDA_TIDY_ANALYSIS_ENGINE_WIDENING_H

#include "analysis/engine/Machine.h"

namespace clang::tidy::cuda {

/// Makes the state at the head of a loop general enough to stand for every
/// round. Each cell only ever moves up, from a value to a counter, a symbol or
/// nothing, so a fixpoint is reached.
class Machine::Widening {
public:
  Widening(Machine &M, State Start)
      : Head(std::move(Start)), M(M), FirstNew(M.Objects.mark()),
        Round(M.OnDevice ? Term() : M.Terms.symbol(FromRound, 1, INT32_MAX)) {}

  /// Generalises the scalar at \p Address, without waiting to see it change.
  void seed(const Value &Address, QualType Type);
  /// Makes Head cover \p End, the state after a round. False if it did already.
  /// Only \p MayCount makes counters.
  bool cover(const State &End, bool MayCount = false);
  /// Makes symbols of the counters, if there are any.
  bool stopCounting();
  /// Whether a round's number can be chosen freely, as long as it takes the
  /// path from Head to \p End: no earlier round would have left the loop.
  bool isMonotone(const State &End) const;
  /// Forgets which round \p Exit left in, and so all that changed since \p
  /// Entry and depends on it.
  void forgetRound(State &Exit, const State &Entry);
  std::vector<Recurrence> recurrences(const State &End) const;

  State Head;

private:
  struct Carried {
    Term Symbol, Initial;
    /// For a counter, which is Initial plus Round times this.
    Term Stride;
    int64_t Size;
    const Object *Target;
  };
  using Place = std::pair<const Object *, int64_t>;

  Contents coverContents(const Object &O, const Contents &Before,
                         const Contents &After);
  void coverCell(const Object &O, Contents::Cell &Cell, const Value &After);
  void generalise(const Object &O, Contents::Cell &Cell, const Term &Stride,
                  IntType Type = {});
  bool mentionsRound(const Term &T) const;

  Machine &M;
  /// Objects from this one on were created by a round.
  const size_t FirstNew;
  size_t FirstOfRound = FirstNew;
  const Term Round;
  llvm::MapVector<Place, Carried> Cells;
  /// The objects whose unlisted bytes are no longer what they were.
  llvm::SmallDenseSet<unsigned, 8> Forgotten;
  SmallVector<Value, 2> Lost;
  bool Changed = false, Counts = false;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ENGINE_WIDENING_H
