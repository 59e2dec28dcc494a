//===--- CheckedCall.h - Writing a call that is checked ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_CHECKEDCALL_H
#define CUDA_TIDY_CHECKS_FIXES_CHECKEDCALL_H

#include "analysis/errors/Checkers.h"
#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// The text that goes around a call to check its status.
struct CheckedCall {
  std::string Name, Before, After;
  /// It is the project's own checker, and not one that the fix adds.
  bool IsProjects = false;
  /// It can be the unbraced body of an `if` that has an `else`.
  bool FitsUnbraced = true;

  std::string statement(StringRef Call) const {
    return Before + Call.str() + After + ";";
  }
};

/// Picks the checker for a call to \p Function at \p Loc: \p Configured if it
/// is not empty, else the project's, else one whose definition goes into \p
/// Fix.
CheckedCall checkedCall(Unit &TU, const Body &In, SourceLocation Loc,
                        StringRef Function, const StatusKind &Kind,
                        StringRef Configured, Edits &Fix);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_CHECKEDCALL_H
