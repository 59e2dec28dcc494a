//===--- Uses.h - The uses that a rewrite must answer for -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_USES_H
#define CUDA_TIDY_CHECKS_FIXES_USES_H

#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// Whether `In.usesOf(Var)` are all that can observe \p Var, in every build. So
/// none is in a type, in another branch of `#if`, or in a macro's other body.
/// With \p KeepsSize, a use under `sizeof` may be anywhere.
bool allUsesAreVisible(Unit &TU, const Body &In, const VarDecl *Var,
                       bool KeepsSize = false);

/// Whether a macro may turn the text of \p E into a string or paste it, so that
/// an edit to it would show.
bool isSpellingObserved(Unit &TU, const Expr *E);

/// The instantiations of \p Pattern, which share its text, or else itself.
SmallVector<const Body *, 2> instancesOf(Unit &TU, const Body &Pattern);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_USES_H
