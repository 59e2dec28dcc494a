//===--- RawTokens.cpp - The tokens of plain text -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/RawTokens.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda {

LangOptions plainCxx() {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  return Language;
}

void lexText(
    StringRef Text, const LangOptions &Language,
    llvm::function_ref<bool(const Token &, StringRef Spelling)> Visit) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  Token T;
  do
    Raw.LexFromRawLexer(T);
  while (T.isNot(tok::eof) &&
         Visit(T, {Raw.getBufferLocation() - T.getLength(), T.getLength()}));
}

} // namespace clang::tidy::cuda
