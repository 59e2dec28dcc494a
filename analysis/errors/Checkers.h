//===--- Checkers.h - How the project checks its calls ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H
#define CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

/// A macro or function that the project wraps whole calls in.
struct Checker {
  std::string Name;
  /// What follows the call among its arguments; `{}` stands for a description.
  std::string Extra;
  const StatusKind *Kind = nullptr;
  const FunctionDecl *Function = nullptr;
  /// The namespace or class in which its names are found as they are written.
  const DeclContext *Scope = nullptr;
  /// If it returns, jumps or uses a local: the one function where it fits.
  const Body *OnlyIn = nullptr;
  SourceLocation FirstUse;
  /// The last of the declarations that it needs.
  SourceLocation LastNeeded;
  /// It expands to one statement that takes the semicolon after it.
  bool FitsUnbraced = true;
  bool Throws = false;
  unsigned Uses = 0;
};

class Checkers {
public:
  explicit Checkers(Unit &TU);

  /// The commonest checker for \p Kind that would compile at \p Loc.
  const Checker *usableAt(const Body &In, SourceLocation Loc,
                          const StatusKind &Kind) const;

private:
  void observe(const Body &In, const CallExpr *Call, const StatusKind &Kind);

  Unit &TU;
  std::vector<Checker> Found;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H
