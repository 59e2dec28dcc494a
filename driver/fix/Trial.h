//===--- Trial.h - Compiling fixes before they are made ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_FIX_TRIAL_H
#define CUDA_TIDY_DRIVER_FIX_TRIAL_H

#include "driver/fix/Fixer.h"
#include "driver/run/Scheduler.h"

namespace clang::tidy::cuda::driver {

/// A job that compiled before the fixes, and the real paths of what it read.
struct Reader {
  Job Work;
  std::set<std::string> Files;
};

/// What is left of some fixes once every reader compiles with them.
struct Trial {
  Fixer::Selection Standing;
  std::vector<UnsavedFile> Files;
  /// Of the readers of those files, in their order.
  std::vector<std::pair<const Reader *, Result>> Results;
  /// The fixes that were taken back, and the errors that they caused.
  Fixer::Blame Failed;
};

/// Analyses \p Readers with the fixed text in memory, and takes back each fix
/// that breaks one.
Expected<Trial> tryFixes(const Fixer &Fixes, ArrayRef<Reader> Readers,
                         const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_FIX_TRIAL_H
