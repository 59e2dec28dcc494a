//===--- Spellings.cpp - Where each name is written -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Spellings.h"

namespace clang::tidy::cuda {

ArrayRef<SourceLocation> Spellings::of(StringRef Name, FileID File) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const auto [Entry, IsNew] = Files.try_emplace(File);
  auto &Places = Entry->second;
  if (IsNew)
    forEachRawToken(TU.Context, SM.getLocForStartOfFile(File),
                    SM.getLocForEndOfFile(File), [&](const Token &T) {
                      if (T.is(tok::raw_identifier))
                        Places[T.getRawIdentifier()].push_back(T.getLocation());
                    });
  return Places[Name];
}

} // namespace clang::tidy::cuda
