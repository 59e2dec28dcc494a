//===--- Unstoppable.h - Code that must run to its end ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_UNSTOPPABLE_H
#define CUDA_TIDY_ANALYSIS_ERRORS_UNSTOPPABLE_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// The places where a check must not throw, return or exit: destructors,
/// `noexcept` functions, exit and failure handlers, OpenMP regions, stream
/// captures, and all that they call.
class Unstoppable {
public:
  explicit Unstoppable(Unit &TU);

  bool holds(const Body &In, const Stmt *S) const;

private:
  void findRegions(const Body &Code);
  bool isInRegion(const Body &In, const Stmt *S) const;

  Unit &TU;
  llvm::SetVector<const Body *> Whole;
  /// The starts of the statements that follow `#pragma omp`.
  llvm::DenseSet<SourceLocation> Parallel;
  llvm::DenseMap<const Body *, SmallVector<SourceRange, 1>> Captures;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_UNSTOPPABLE_H
