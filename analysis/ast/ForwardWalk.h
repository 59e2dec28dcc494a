//===--- ForwardWalk.h - What can run after a statement ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_FORWARDWALK_H
#define CUDA_TIDY_ANALYSIS_AST_FORWARDWALK_H

#include "analysis/ast/Body.h"

namespace clang::tidy::cuda {

/// How a walk goes on from a statement or a block.
enum class Walk : uint8_t { On, EndPath, Stop };

/// Visits the statements that can run after \p Start, and then asks \p AtEnd of
/// each block that a path leaves. Returns false if either said `Stop`.
bool walkForward(Body::Point Start,
                 llvm::function_ref<Walk(const CFGStmt &)> Visit,
                 llvm::function_ref<Walk(const CFGBlock &)> AtEnd = nullptr);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_FORWARDWALK_H
