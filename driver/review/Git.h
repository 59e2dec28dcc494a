//===--- Git.h - Asks git what changed --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_GIT_H
#define CUDA_TIDY_DRIVER_REVIEW_GIT_H

#include "driver/review/Diff.h"

namespace clang::tidy::cuda::driver {
/// What the working tree at \p Root, untracked files included, has changed
/// since it parted from \p Revision. The keys are real, absolute paths.
Expected<Diff> changesSince(StringRef Revision, StringRef Root);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_GIT_H
