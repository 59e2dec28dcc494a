//===--- RemovedUses.h - Where removed names are used -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_REMOVEDUSES_H
#define CUDA_TIDY_ANALYSIS_AST_REMOVEDUSES_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/RemovedApi.h"

namespace clang::tidy::cuda {

struct RemovedUse {
  const RemovedName *What;
  SourceLocation Loc;
};

/// \p Skipped is the text that conditional directives left out.
std::vector<RemovedUse> removedUses(Unit &TU, ArrayRef<FileID> UserFiles,
                                    ArrayRef<SourceRange> Skipped);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_REMOVEDUSES_H
