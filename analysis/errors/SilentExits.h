//===--- SilentExits.h - Failures that go unexplained -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_SILENTEXITS_H
#define CUDA_TIDY_ANALYSIS_ERRORS_SILENTEXITS_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

/// A failure that ends the program while its status stays unknown to the user.
struct SilentExit {
  const Body *In;
  const IfStmt *Test;
  const Expr *Subject;
  const Stmt *Exit;
  const StatusKind *Kind;
};

std::vector<SilentExit> silentExits(Unit &TU);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_SILENTEXITS_H
