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
  struct Entry {
    Identity Place;
    /// The most that the fault measured, or 0. An entry of format 1 has none,
    /// and stands for all the faults that were merged into its finding.
    std::optional<int64_t> Size;

    auto operator<=>(const Entry &) const = default;
  };
  std::set<Entry> Entries;

  /// Adds \p F and each of its parts.
  void add(const Finding &F, Identifier &Names);

  static Expected<Baseline> parse(StringRef Text);
  static Expected<Baseline> load(StringRef Path);
  std::string print() const;
};

/// The folder from which the baseline at \p Path names files.
std::string baselineRoot(StringRef Path);

/// Lets each entry of a baseline hide one fault, while that does not grow.
class BaselineMatcher {
public:
  /// Unless \p LinesMove, an entry holds for its own place alone.
  explicit BaselineMatcher(const Baseline &Known, bool LinesMove = true);

  /// Takes the known ones out of \p Findings, and returns them. Compile errors
  /// stay. A known finding with a new part becomes a finding about that part.
  std::vector<Finding> removeKnown(std::vector<Finding> &Findings,
                                   Identifier &Names);

private:
  using Size = std::optional<int64_t>;
  void claim(const Identity &Own, bool Exactly);

  bool LinesMove;
  /// The contexts of the entries, by their identity without context or spaces.
  std::map<Identity, std::map<std::string, Size>> Unclaimed;
  /// A place may be met again, through another file or in another message.
  std::map<Identity, Size> Claimed;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_BASELINE_H
