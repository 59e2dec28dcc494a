//===--- Scheduler.h - Analyses many files ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_RUN_SCHEDULER_H
#define CUDA_TIDY_DRIVER_RUN_SCHEDULER_H

#include "driver/run/Analyse.h"

namespace clang::tidy::cuda::driver {
struct Job {
  Request Work;
  /// Why it cannot be analysed, if that is known beforehand.
  std::string Failure;

  const std::string &file() const { return Work.Command.File; }
};

/// Gets each job's result from the cache or from a worker, longest first, and
/// hands the results to \p Deliver one at a time, in the order of \p Jobs.
void runJobs(ArrayRef<Job> Jobs, const Options &O,
             llvm::function_ref<void(const Job &, Result)> Deliver);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_RUN_SCHEDULER_H
