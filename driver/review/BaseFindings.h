//===--- BaseFindings.h - What a change did not bring -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_BASEFINDINGS_H
#define CUDA_TIDY_DRIVER_REVIEW_BASEFINDINGS_H

#include "driver/review/Baseline.h"
#include "driver/review/Change.h"

namespace clang::tidy::cuda::driver {

/// The findings that the base has in the files of \p Results, as a baseline of
/// their present places. Only jobs that have a finding outside the changed
/// lines are analysed again, with the base's text laid over the disk.
Baseline findingsOfBase(ArrayRef<std::pair<Job, Result>> Results,
                        Change &Changed, Identifier &Names, const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_BASEFINDINGS_H
