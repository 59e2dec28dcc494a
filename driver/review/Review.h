//===--- Review.h - A run as CI wants it ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_REVIEW_H
#define CUDA_TIDY_DRIVER_REVIEW_REVIEW_H

#include "driver/report/Formats.h"
#include "driver/review/BaselineWriter.h"
#include "driver/review/Change.h"

namespace clang::tidy::cuda::driver {
/// Carries out `--diff`, `--shard`, the baseline flags and `--format`.
class Review {
public:
  explicit Review(const Options &O) : O(O) {}

  /// Reads the baseline and the diff, and removes the jobs that are not due.
  llvm::Error begin(std::vector<Job> &Jobs);

  /// Leaves in \p Findings, which are \p R's, those that count.
  void add(const Job &J, const Result &R, std::vector<Finding> &Findings);

  /// Writes the document and the baseline. Call it before files are fixed.
  llvm::Error finish();

private:
  llvm::Error openBaselines();

  const Options &O;
  std::optional<Change> Changed;
  SourceTexts Texts;
  std::optional<Identifier> Names;
  std::optional<BaselineMatcher> Known;
  std::optional<BaselineWriter> Writer;
  std::optional<Document> Output;
  FindingSet Gaps;
  size_t InBaseline = 0, OutsideChange = 0;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_REVIEW_H
