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
  /// Headers that have no job as this file includes them, each with the macro
  /// of the `#ifdef` around that include, if any.
  std::map<std::string, std::string> Covers;

  const std::string &file() const { return Work.Command.File; }
};

/// Reads \p Header with the flags of \p Includer, or through it if it must.
Job jobForHeader(StringRef Header, const Compile &Includer);

using ResultHandler = llvm::function_ref<void(const Job &, Result)>;

/// Gets each job's result from the cache or from a worker, longest first, and
/// hands the results to \p Deliver one at a time, in the order of \p Jobs.
void runJobs(ArrayRef<Job> Jobs, const Options &O, ResultHandler Deliver);

/// As `runJobs`, and then for the headers that the jobs were to cover but that
/// an `#if` kept them from reading.
void runJobsAndHeaders(ArrayRef<Job> Jobs, const Options &O,
                       ResultHandler Deliver);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_RUN_SCHEDULER_H
