//===--- Diff.h - Reads git's patches ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_DIFF_H
#define CUDA_TIDY_DRIVER_REVIEW_DIFF_H

#include "support/Paths.h"
#include <map>

namespace clang::tidy::cuda::driver {
/// What a change did to one file.
struct FileChange {
  /// Ascending numbers, from 1, of the lines that are new, and of the two
  /// lines around a place where some were only removed.
  std::vector<unsigned> Lines;
  bool IsWhole = false; ///< All lines count, or all files of a submodule.
  bool IsGone = false;  ///< Deleted, or renamed to something else.
  /// Its path in the base, from the root; empty if it is new.
  std::string OldPath;

  /// Ascending numbers of the new lines, and in the base of the removed ones.
  std::vector<unsigned> Added, Removed;

  /// The number now of the base's line \p Old, unless that was removed.
  std::optional<unsigned> lineNow(unsigned Old) const;
  bool touches(unsigned First, unsigned Last) const;
};

/// By path, as the patch spells it after `b/`.
using Diff = std::map<std::string, FileChange>;

Expected<Diff> parseDiff(StringRef Patch);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_DIFF_H
