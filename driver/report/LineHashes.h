//===--- LineHashes.h - GitHub's fingerprint of a line ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_LINEHASHES_H
#define CUDA_TIDY_DRIVER_REPORT_LINEHASHES_H

#include "driver/report/SourceText.h"

namespace clang::tidy::cuda::driver {

/// The `primaryLocationLineHash` of each line of \p Text. GitHub computes it
/// too, and warns of each result where ours differs.
std::vector<std::string> lineHashes(StringRef Text);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_LINEHASHES_H
