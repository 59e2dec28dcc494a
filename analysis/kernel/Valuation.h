//===--- Valuation.h - Trial values for unknown inputs ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_VALUATION_H
#define CUDA_TIDY_ANALYSIS_KERNEL_VALUATION_H

#include "analysis/kernel/Launches.h"
#include "analysis/symbolic/Polynomial.h"

namespace clang::tidy::cuda {

/// Turns a launch whose sizes are symbols into one concrete launch that the
/// host's own conditions allow.
class Valuation {
public:
  /// \p L is null if no launch is in sight; \p Conditions led to it.
  Valuation(const Launch *L, const PathConstraint *Conditions,
            bool TwoDimensional, std::optional<int64_t> LaunchBound);

  /// \p T with each symbol replaced, and marked with the guesses it rests on.
  Term resolve(const Term &T);
  /// The trial value, for an input that has no symbol.
  Term guess(bool IsInput);

  int64_t Trial;
  Term Grid[3], Block[3], SharedBytes;
  GuessSet GridGuesses = 0;
  /// The guesses for axes that a launch in sight sets in a way we cannot
  /// follow.
  GuessSet LostGrid = 0;
  bool BlockGuessed = false;
  /// What the grid's axes were rounded up from.
  SmallVector<RoundUp, 3> Covered;

private:
  Term assign(const Term &Symbol, int64_t Number);
  void chooseTrial(const Launch &L, const PathConstraint *Conditions);

  llvm::SmallDenseMap<int64_t, Term, 8> Assigned;
  unsigned NextBit = 0;
  bool Contradicted = false;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_VALUATION_H
