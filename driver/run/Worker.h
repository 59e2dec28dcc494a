//===--- Worker.h - Analysis in a process of its own ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_RUN_WORKER_H
#define CUDA_TIDY_DRIVER_RUN_WORKER_H

#include "driver/run/Analyse.h"

namespace clang::tidy::cuda::driver {
/// Runs `analyse` in a new process. A crash, or a run past the limits of time
/// or memory, becomes the result's `Failure`. Safe to call from many threads.
Result analyseInWorker(const Request &Job, const Options &O);

/// The worker's `main`.
int runWorker(const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_RUN_WORKER_H
