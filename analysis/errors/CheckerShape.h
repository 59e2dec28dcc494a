//===--- CheckerShape.h - What a checker does -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_CHECKERSHAPE_H
#define CUDA_TIDY_ANALYSIS_ERRORS_CHECKERSHAPE_H

#include "analysis/ast/Unit.h"
#include "analysis/cuda/Api.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

/// PyTorch's checker, which throws. It is known by name.
inline constexpr llvm::StringLiteral TorchChecker = "C10_CUDA_CHECK";

/// What `Name(call)` expands to. It is read from the macros' tokens, as a
/// checker that nothing uses yet has no AST.
struct CheckerShape {
  /// It evaluates the call once, does nothing on success and something on
  /// failure, and never jumps within its caller.
  bool IsChecker = false;
  /// It returns on failure, so it fits only where it is known to.
  bool Returns = false;
  /// It is one statement that takes the semicolon after it.
  bool FitsUnbraced = true;
  /// The kind of status that it names, if any.
  const StatusKind *Kind = nullptr;
  /// The variables that it declares, and the names that it needs from outside.
  llvm::StringSet<> Declared, Needed;
  /// The macros that it is made of.
  llvm::StringSet<> Macros;
  /// The functions that get the status on success too, and as which argument.
  std::vector<std::pair<std::string, unsigned>> Delegates;
};

/// \p Name is a macro or a function, perhaps qualified, as used at \p Loc.
CheckerShape shapeOf(Unit &TU, StringRef Name, unsigned ExtraArguments,
                     SourceLocation Loc);

/// Whether \p Code acts on a failure in its parameter \p Index, and on nothing
/// else.
bool actsOnlyOnFailure(Unit &TU, const Body &Code, unsigned Index,
                       unsigned Depth = 0);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_CHECKERSHAPE_H
