//===--- Path.cpp - The conditions that lead to a point -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Path.h"
#include "analysis/symbolic/Witness.h"

namespace clang::tidy::cuda {

Path commonPrefix(Path A, Path B) {
  while (A != B) {
    Path &Deeper = (A ? A->Depth : 0) >= (B ? B->Depth : 0) ? A : B;
    Deeper = Deeper->Outer;
  }
  return A;
}

std::vector<Term> conditionsOf(Path Inner, Path Outer) {
  std::vector<Term> Conditions;
  for (; Inner && Inner != Outer; Inner = Inner->Outer)
    Conditions.push_back(Inner->Condition);
  std::ranges::reverse(Conditions);
  return Conditions;
}

Term conditionOf(Path Inner, Path Outer) {
  Term All = 1;
  for (const Term &Condition : conditionsOf(Inner, Outer))
    All = both(All, Condition);
  return All;
}

bool isReachable(Path Route) {
  if (!Route)
    return true;
  if (!Route->Reachable) {
    WitnessSearch Search;
    const std::vector<Term> Conditions = conditionsOf(Route);
    Route->Reachable = llvm::any_of(std::array{1, 0, 1000}, [&](int Start) {
      return Search.find(Conditions, {}, [=](const Node *) { return Start; });
    });
  }
  return *Route->Reachable;
}

} // namespace clang::tidy::cuda
