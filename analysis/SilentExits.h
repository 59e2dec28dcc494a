//===--- SilentExits.h - Failures that go unexplained -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SILENTEXITS_H
#define CUDA_TIDY_ANALYSIS_SILENTEXITS_H

#include "analysis/Api.h"
#include "analysis/Unit.h"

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

#endif // CUDA_TIDY_ANALYSIS_SILENTEXITS_H
