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

#include "analysis/symbolic/Tape.h"
#include <vector>

namespace clang::tidy::cuda {

/// A value for each symbol.
class Witness {
public:
  /// Nothing if \p T needs a symbol that has no value, or data.
  std::optional<int64_t> valueOf(const Term &T) const;
  int64_t operator[](const Node *Symbol) const { return Values.lookup(Symbol); }
  bool operator==(const Witness &Other) const { return Values == Other.Values; }

  /// The symbols that the values of \p Terms are made of: not those that only
  /// choose between two, nor those on the side that is not chosen.
  Symbols ingredientsOf(llvm::ArrayRef<Term> Terms) const;

  llvm::DenseMap<const Node *, int64_t> Values;
};

/// Several searches over much the same conditions share their preparation.
class WitnessSearch {
public:
  using Preference = llvm::function_ref<int64_t(const Node *Symbol)>;

  /// Gives \p Wanted, and the symbols of \p Conditions, values under which all
  /// the conditions hold. Each is as near to its \p Preferred one as the search
  /// finds. Failure proves nothing.
  std::optional<Witness> find(llvm::ArrayRef<Term> Conditions,
                              const Symbols &Wanted, Preference Preferred);

  /// Operations evaluated so far.
  uint64_t Work = 0;

private:
  struct Operation {
    Op Kind;
    IntType Type;
    bool IsBoolean;
    std::array<unsigned, 3> Operands;
  };
  struct Clause {
    unsigned Root;
    /// Grows while it stays unmet, so that the search leaves a dead end.
    unsigned Weight = 1;
    /// The ways in which it has failed, so as not to go back to one.
    llvm::SmallVector<uint64_t, 2> Failures;
  };
  using Positions = std::vector<unsigned>;

  void add(const Term &Condition);
  void evaluate(unsigned At);
  void set(unsigned Symbol, int64_t Value, const Positions &Affected);
  const Positions &coneOf(unsigned Symbol);
  Positions partsOf(unsigned Root, bool OnlyChosen) const;
  unsigned distance(unsigned At, bool Wanted, unsigned Depth = 0) const;
  uint64_t signature(const Positions &Parts) const;
  std::vector<int64_t> candidates(unsigned Symbol, const Positions &Affected);
  void repair(Clause &Failed);

  Tape Terms;
  std::vector<Operation> Operations;
  std::vector<int64_t> Results, Preferred;
  llvm::DenseMap<const Node *, llvm::SmallVector<unsigned, 1>> Roots;
  /// For a symbol, the operations that depend on it.
  llvm::DenseMap<unsigned, Positions> Cones;
  std::vector<Clause> Clauses;
};

/// Those of \p Conditions that share a symbol with \p Wanted, or with one that
/// does. Their symbols are added to it.
std::vector<Term> relatedTo(Symbols &Wanted, llvm::ArrayRef<Term> Conditions);

/// How many steps of \p Slope it takes until the comparison \p Kind, whose
/// right side is \p Gap above its left, gives another answer.
std::optional<int64_t> stepsToFlip(Op Kind, int64_t Gap, int64_t Slope);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_WITNESS_H
