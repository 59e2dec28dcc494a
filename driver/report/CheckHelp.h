//===--- CheckHelp.h - What to say about a check ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_CHECKHELP_H
#define CUDA_TIDY_DRIVER_REPORT_CHECKHELP_H

#include "driver/run/Analyse.h"

namespace clang::tidy::cuda::driver {
/// The name under which a file that was not analysed in full is reported.
inline constexpr llvm::StringLiteral IncompleteCheck = "incomplete-analysis";

struct CheckHelp {
  std::string Summary; ///< One paragraph.
  std::string Markdown;
  std::string Url; ///< Empty for our checks, whose pages are built in.
};

CheckHelp helpFor(StringRef Check);

/// An error at the top of \p File if \p R does not cover all of it. Tools that
/// see only findings would otherwise take the file for clean.
std::optional<Finding> incompleteness(const std::string &File, const Result &R);

/// The label of the fix that hangs on \p M, which is \p F's or a note's
/// message.
std::string describeFix(const Finding &F, const Message &M);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_CHECKHELP_H
