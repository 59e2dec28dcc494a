//===--- Effects.h - Whether code does more than compute --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_EFFECTS_H
#define CUDA_TIDY_ANALYSIS_AST_EFFECTS_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// Whether evaluating \p S only yields a value: it writes nothing that outlives
/// it and meets no other thread. In doubt, it does more.
bool isPure(Unit &TU, const Stmt *S);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_EFFECTS_H
