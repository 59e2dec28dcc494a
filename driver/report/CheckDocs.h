//===--- CheckDocs.h - The checks' pages, built in --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_CHECKDOCS_H
#define CUDA_TIDY_DRIVER_REPORT_CHECKDOCS_H

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace clang::tidy::cuda::driver {
/// The Markdown of `docs/checks/<Check>.md`.
std::optional<StringRef> checkDocumentation(StringRef Check);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_CHECKDOCS_H
