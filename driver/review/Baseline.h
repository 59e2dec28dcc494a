//===--- Baseline.h - Findings accepted for now -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_BASELINE_H
#define CUDA_TIDY_DRIVER_REVIEW_BASELINE_H

#include "driver/report/Identity.h"
#include <map>

namespace clang::tidy::cuda::driver {
/// A set of findings, one a line. See docs/review-bots.md for the format.
struct Baseline {
  std::set<Identity> Entries;

  static Expected<Baseline> parse(StringRef Text);
  static Expected<Baseline> load(StringRef Path);
  std::string print() const;
};

/// The folder from which the baseline at \p Path names files.
std::string baselineRoot(StringRef Path);

/// Lets each entry of a baseline hide one finding.
class BaselineMatcher {
public:
  explicit BaselineMatcher(const Baseline &Known);

  /// Removes the known ones from \p Findings, and returns how many those were.
  /// Compile errors stay.
  size_t removeKnown(std::vector<Finding> &Findings, Identifier &Names);

private:
  /// The contexts of the entries, by their identity without context or spaces.
  std::map<Identity, std::set<std::string>> Unclaimed;
  /// A stock check may say two things about one place.
  std::set<Identity> Hidden;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_BASELINE_H
