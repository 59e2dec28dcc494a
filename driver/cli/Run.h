//===--- Run.h - From paths to an exit status -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_CLI_RUN_H
#define CUDA_TIDY_DRIVER_CLI_RUN_H

#include "driver/config/Options.h"

namespace clang::tidy::cuda::driver {
/// Analyses what \p O names, reports, fixes, and returns the exit status.
Expected<int> run(const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_CLI_RUN_H
