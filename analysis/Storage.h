//===--- Storage.h - What globals and members always hold -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_STORAGE_H
#define CUDA_TIDY_ANALYSIS_STORAGE_H

#include "analysis/Memory.h"
#include "analysis/Unit.h"

namespace clang::tidy::cuda {

/// Facts that hold for every assignment in the translation unit, for code whose
/// callers are out of sight.
class StorageFacts {
public:
  explicit StorageFacts(Unit &TU) : TU(TU) {}

  /// The initialiser of a variable that never changes, or null.
  const Expr *fixedInitializer(const VarDecl *Var);
  /// If the global or private pointer \p Storage only ever gets one kind of
  /// memory, says so in \p Pointee and returns true.
  bool describe(const ValueDecl *Storage, Object &Pointee);

private:
  struct Allocation {
    Space Where = Space::Unknown;
    Family From = Family::None;
    const Expr *At = nullptr;
  };
  Allocation allocationOf(const ValueDecl *Storage);

  Unit &TU;
  llvm::DenseMap<const ValueDecl *, Allocation> Allocations;
  llvm::DenseMap<const VarDecl *, bool> Unchanged;
};

/// Whether the lvalue \p E, or a member of it, is only read.
bool isOnlyRead(const Body &In, const Expr *E);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_STORAGE_H
