//===--- CheckedCall.h - Checking a call in a fix ---------------*- C++ -*-===//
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
  bool IsProjects = true;
  /// It can be the unbraced body of an `if` that has an `else`.
  bool FitsUnbraced = true;

  std::string statement(StringRef Call) const {
    return Before + Call.str() + After + ";";
  }
};

/// Picks the checker for a call to \p Function at \p At: \p Configured if it is
/// not empty, else the project's or PyTorch's, else, in a program, one whose
/// definition goes into \p Fix. Nothing if none is right there.
std::optional<CheckedCall> checkedCall(Unit &TU, Site At, StringRef Function,
                                       const StatusKind &Kind,
                                       StringRef Configured, Edits &Fix);

/// The statement that checks the launch at \p At, chosen likewise.
std::optional<std::string> launchCheck(Unit &TU, Site At, StringRef Configured,
                                       Edits &Fix);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_CHECKEDCALL_H
