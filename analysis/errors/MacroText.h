//===--- MacroText.h - Macros as lists of words -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_MACROTEXT_H
#define CUDA_TIDY_ANALYSIS_ERRORS_MACROTEXT_H

#include "analysis/ast/Unit.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

using Words = ArrayRef<std::string>;

/// Stands for a literal, or a library's macro, whose value does not matter.
inline constexpr llvm::StringLiteral OpaqueWord = "$";

/// \p Text with the macros that hold at \p Loc expanded, but for \p Kept. Their
/// names are added to \p Expanded.
std::vector<std::string> expandMacros(Unit &TU, Words Text, SourceLocation Loc,
                                      StringRef Kept,
                                      llvm::StringSet<> &Expanded);

/// The length of the first word of \p Text, with all up to its closing bracket
/// if it opens one.
size_t groupLength(Words Text);
/// What the brackets at the start of \p Text hold, which it then loses.
Words takeGroup(Words &Text);
/// The parts of \p Text between the \p Separator words outside brackets.
SmallVector<Words, 4> splitOn(Words Text, StringRef Separator);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_MACROTEXT_H
