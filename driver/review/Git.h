//===--- Git.h - Asks git what changed --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_GIT_H
#define CUDA_TIDY_DRIVER_REVIEW_GIT_H

#include "driver/review/Diff.h"

namespace clang::tidy::cuda::driver {
/// The commit at which the checkout \p Root parted from \p Revision, or the
/// empty tree before its first commit.
Expected<std::string> baseOf(StringRef Revision, StringRef Root);

/// What the working tree at \p Root, untracked files included, has changed
/// since \p Base. The keys are real, absolute paths.
Expected<Diff> changesSince(StringRef Base, StringRef Root);

/// The text in \p Base of \p Path, which leads from \p Root. If \p Submodule is
/// not empty, that leads from the root and \p Path from it.
std::optional<std::string> textIn(StringRef Base, StringRef Root,
                                  StringRef Path, StringRef Submodule = "");

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_GIT_H
