//===--- Storage.h - What globals and members always hold -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_STORAGE_H
#define CUDA_TIDY_ANALYSIS_AST_STORAGE_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

/// Facts that hold for every assignment in the translation unit, for code whose
/// callers are out of sight.
class StorageFacts {
public:
  explicit StorageFacts(Unit &TU) : TU(TU) {}

  /// The initialiser of a variable that never changes, or null.
  const Expr *fixedInitializer(const VarDecl *Var);
  struct Allocation {
    Space Where = Space::Unknown;
    Family From = Family::None;
    const Expr *At = nullptr;
  };
  /// The one kind of memory that the global or private pointer \p Storage ever
  /// gets. `At` is null if there is no such kind.
  Allocation onlyAllocation(const ValueDecl *Storage);

private:
  Allocation allocationOf(const ValueDecl *Storage);

  Unit &TU;
  llvm::DenseMap<const ValueDecl *, Allocation> Allocations;
  llvm::DenseMap<const VarDecl *, bool> Unchanged;
};

/// Whether the lvalue \p E, or a member of it, is only read.
bool isOnlyRead(const Body &In, const Expr *E);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_STORAGE_H
