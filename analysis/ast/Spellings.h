//===--- Spellings.h - Where each name is written ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_SPELLINGS_H
#define CUDA_TIDY_ANALYSIS_AST_SPELLINGS_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// The identifiers in the text of the user's files, in every branch of `#if`.
class Spellings {
public:
  explicit Spellings(Unit &TU) : TU(TU) {}

  ArrayRef<SourceLocation> of(StringRef Name, FileID File);

private:
  Unit &TU;
  std::map<FileID, llvm::StringMap<SmallVector<SourceLocation, 1>>> Files;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_SPELLINGS_H
