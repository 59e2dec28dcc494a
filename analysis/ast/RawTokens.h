//===--- RawTokens.h - The tokens of plain text -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_RAWTOKENS_H
#define CUDA_TIDY_ANALYSIS_AST_RAWTOKENS_H

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang::tidy::cuda {

/// Enough C++ to tell comments from code, for a file with no compile command.
LangOptions plainCxx();

/// Gives \p Visit each token of \p Text, which a null must follow, and the
/// piece of the text that spells it, for as long as it returns true.
void lexText(StringRef Text, const LangOptions &Language,
             llvm::function_ref<bool(const Token &, StringRef Spelling)> Visit);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_RAWTOKENS_H
