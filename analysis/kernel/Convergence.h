//===--- Convergence.h - Code that a whole block reaches --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_CONVERGENCE_H
#define CUDA_TIDY_ANALYSIS_KERNEL_CONVERGENCE_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// Tells from the text alone, and so for every launch, where the threads of a
/// block stay together.
class Convergence {
public:
  explicit Convergence(Unit &TU) : TU(TU) {}

  /// Whether all threads of a block reach \p S equally often.
  bool isReachedByAll(const Body &In, const Stmt *S, unsigned Depth = 0);

private:
  struct Facts {
    /// The variables whose value may depend on the thread.
    llvm::DenseSet<const ValueDecl *> Varying;
    /// The `return`, `break` and `continue` that only some threads take.
    llvm::SmallSetVector<const Stmt *, 4> Exits;
  };
  const Facts &factsOf(const Body &In, unsigned Depth);
  bool varies(const Facts &Known, const Stmt *S, unsigned Depth = 0);
  bool diverges(const Body &In, const Facts &Known, const Stmt *S);

  Unit &TU;
  std::map<const Body *, Facts> Functions;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_CONVERGENCE_H
