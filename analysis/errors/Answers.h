//===--- Answers.h - Failures that the code expects -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_ANSWERS_H
#define CUDA_TIDY_ANALYSIS_ERRORS_ANSWERS_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// Whether the code learns of a failure of \p Call without its status: it tests
/// the call's output, or clears the error on purpose.
bool isFailureAnAnswer(const Body &In, const CallExpr *Call);

/// Whether \p Function also fails when there is nothing left to do.
bool failsHarmlessly(const FunctionDecl *Function);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_ANSWERS_H
