//===--- Polynomial.h - Comparing symbolic sizes ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_POLYNOMIAL_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_POLYNOMIAL_H

#include "analysis/symbolic/Term.h"

namespace clang::tidy::cuda {

/// \p A minus \p B, if that is the same for every value of their symbols
/// that is too small to wrap.
std::optional<int64_t> constantDifference(const Term &A, const Term &B);
inline bool areEqual(const Term &A, const Term &B) {
  return constantDifference(A, B) == 0;
}

/// Whether \p Size is larger than \p Limit for all positive values of their
/// symbols. False unless the two are made of the same quantities.
bool alwaysExceeds(const Term &Size, const Term &Limit);

/// A division that rounds up, as in `(Count + Group - 1) / Group` or
/// `Count / Group + (Count % Group != 0)`.
struct RoundUp {
  Term Count, Group;
};
std::optional<RoundUp> asRoundUp(const Term &T);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_POLYNOMIAL_H
