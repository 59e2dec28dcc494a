//===--- Status.h - Where an error status goes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_STATUS_H
#define CUDA_TIDY_ANALYSIS_ERRORS_STATUS_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

enum class Fate : uint8_t {
  Used,
  Dropped,
  /// By a macro or a function that only looks like a check.
  DroppedByWrapper,
  Overwritten,
  NeverRead,
  OnlyAsserted,
  /// The whole call is left out by a macro, such as `assert` under NDEBUG.
  CompiledOut,
};

struct Outcome {
  Fate Is = Fate::Used;
  /// The variable, macro or function that loses it.
  std::string By;
  SourceLocation At;
};

/// A call whose failure nobody would notice.
struct LostStatus {
  const Body *In;
  /// Null if it is compiled out.
  const CallExpr *Call;
  SourceLocation Loc;
  std::string Name;
  const StatusKind *Kind;
  Outcome What;
  bool IsRelease = false;
};

/// A condition that compares a status with success.
struct StatusTest {
  const Expr *Subject;
  bool FailsIfTrue;
};
std::optional<StatusTest> asStatusTest(const ASTContext &Context,
                                       const Expr *Condition);

/// Whether \p S runs only after some CUDA call has been seen to fail.
bool handlesFailure(const Body &In, const Stmt *S);

/// What becomes of the value of \p E.
Outcome outcomeOf(Unit &TU, const Body &In, const Expr *E, unsigned Depth = 0);
std::vector<LostStatus> lostStatuses(Unit &TU);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_STATUS_H
