//===--- ArrayRewrite.h - Turning subscripts into flat indices --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H
#define CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H

#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// The written lengths of the array types in a declaration, outermost first,
/// each ready to be a factor. An array parameter's first length is left out.
std::vector<std::string> arrayLengths(const Body &In, const VarDecl *Var,
                                      Edits &Fix);

/// Rewrites \p Use, the start of `a[i][j]` or `(*a)[j]` with \p Rank
/// subscripts, as `a[i * Length + j]`, multiplied by \p Stride unless that is
/// empty.
/// \p Lengths are those of all the dimensions but the first. Returns the whole
/// element expression, or null if the use is anything else.
const Expr *flatten(const Body &In, const Expr *Use,
                    ArrayRef<std::string> Lengths, StringRef Stride,
                    Edits &Fix);

/// Appends \p Text to the list that the parenthesis at \p Close ends.
void appendToList(SourceLocation Close, bool IsEmpty, StringRef Text,
                  Edits &Fix);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H
