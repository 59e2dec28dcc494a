//===--- Witness.h - Values that satisfy conditions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A finding needs a witness: values that pass every condition in sight. The
// search starts from the values that its caller prefers, and repairs one failed
// condition at a time with the numbers that the condition itself suggests. Its
// answers are checked by evaluation, so a witness is always right. Its effort
// is bounded by steps.
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_WITNESS_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_WITNESS_H

#include "analysis/symbolic/Term.h"
#include <vector>

namespace clang::tidy::cuda {

/// A value for each symbol.
class Witness {
public:
  using Preference = llvm::function_ref<int64_t(const Node *Symbol)>;

  /// Gives \p Wanted, and the symbols of \p Conditions, values under which all
  /// the conditions hold. Each is as near to its \p Preferred one as the search
  /// finds. Failure proves nothing.
  static std::optional<Witness> find(llvm::ArrayRef<Term> Conditions,
                                     const Symbols &Wanted,
                                     Preference Preferred);

  /// Nothing if \p T needs a symbol that has no value, or data.
  std::optional<int64_t> valueOf(const Term &T) const;
  int64_t operator[](const Node *Symbol) const { return Values.lookup(Symbol); }
  bool operator==(const Witness &Other) const { return Values == Other.Values; }

private:
  llvm::DenseMap<const Node *, int64_t> Values;
};

/// Those of \p Conditions that share a symbol with \p Wanted, or with one that
/// does. Their symbols are added to it.
std::vector<Term> relatedTo(Symbols &Wanted, llvm::ArrayRef<Term> Conditions);

/// How many steps of \p Slope it takes until the comparison \p Kind, whose
/// right side is \p Gap above its left, gives another answer.
std::optional<int64_t> stepsToFlip(Op Kind, int64_t Gap, int64_t Slope);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_WITNESS_H
