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

  /// Runs \p Jobs, and with `--diff` first learns what their base has.
  void analyse(ArrayRef<Job> Jobs, ResultHandler Deliver);
  /// Leaves in \p Findings, which are \p R's, those that count.
  void filter(const Job &J, const Result &R, std::vector<Finding> &Findings);
  /// Adds to the document what is \p Shown of \p R.
  void record(const Job &J, const Result &R, ArrayRef<Finding> Shown);

  /// Writes the document and the baseline. Call it before files are fixed.
  llvm::Error finish();

private:
  llvm::Error openBaselines();
  llvm::Error openChange();
  void removeThoseOfBase(std::vector<Finding> &Findings);

  const Options &O;
  std::string Root; ///< Of the checkout; empty if there is none.
  std::optional<Change> Changed;
  SourceTexts Texts;
  std::optional<Identifier> Names, NamesInCheckout;
  std::optional<BaselineMatcher> Known, InBase;
  std::optional<BaselineWriter> Writer;
  std::optional<Document> Output;
  FindingSet Gaps, InBaseline, OutsideChange;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_REVIEW_H
