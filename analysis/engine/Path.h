//===--- Path.h - The conditions that lead to a point -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ENGINE_PATH_H
#define CUDA_TIDY_ANALYSIS_ENGINE_PATH_H

#include "analysis/symbolic/Term.h"
#include "clang/AST/Expr.h"

namespace clang::tidy::cuda {

/// A condition that could not be decided, and that holds on a path. The paths
/// of a run form a tree, whose root is the null path.
struct PathConstraint {
  Term Condition;
  const PathConstraint *Outer;
  unsigned Depth;
  /// The comparison in the text that it comes from, if it is just one.
  const BinaryOperator *Test;
  mutable std::optional<bool> Reachable;
};
using Path = const PathConstraint *;

Path commonPrefix(Path A, Path B);
/// The conditions of \p Inner after those of \p Outer, in order.
std::vector<Term> conditionsOf(Path Inner, Path Outer = nullptr);
/// The same as one condition.
Term conditionOf(Path Inner, Path Outer = nullptr);
/// Whether a witness takes \p Route.
bool isReachable(Path Route);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ENGINE_PATH_H
