//===--- Fixes.h - Applies fixes --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_FIX_FIXES_H
#define CUDA_TIDY_DRIVER_FIX_FIXES_H

#include "driver/cache/Inputs.h"
#include "driver/parse/Finding.h"
#include <map>

namespace clang::tidy::cuda::driver {
/// The edits of fixes that can be applied together.
class EditSet {
public:
  /// Adds all of \p Fix, or nothing if it overlaps what is there. An edit that
  /// is there already counts once.
  bool add(ArrayRef<Edit> Fix);

  /// By file, in the order of the text. Insertions at one place keep the order
  /// in which they were added, and come before a replacement that starts there.
  std::map<std::string, std::vector<Edit>> byFile() const;

private:
  using Place = std::pair<unsigned, unsigned>; ///< Offset and length.
  std::map<std::string, std::multimap<Place, std::string>> Files;
};

/// \p Text after \p Edits, which are ordered as by `EditSet`. New lines end as
/// those of \p Text do.
std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits);

/// Gathers fixes and writes them to disk.
class Fixer {
public:
  /// Notes what the files of \p Fix were like in \p Used, from which it was
  /// made. Files within \p Protected will be refused.
  void vouchFor(ArrayRef<Edit> Fix, const Inputs &Used,
                const Strings &Protected);

  void refuse(const std::string &File, StringRef Why) { Refused[File] = Why; }

  /// All files of \p Fix must have been vouched for.
  void add(ArrayRef<Edit> Fix);

  struct Summary {
    unsigned Overlapping = 0; ///< A new analysis may offer them again.
    Strings Changed;
    Strings Errors;
  };

  /// How many fixes are in the files, after `apply` and any `undo`.
  unsigned standing() const;

  /// \p Style is the clang-format style for the changed code.
  Summary apply(StringRef Style);

  /// Puts back the files of \p Used that `apply` changed, and those that share
  /// a fix with them. One that was edited since is left alone.
  Summary undo(const Inputs &Used);

private:
  std::map<std::string, std::string> Texts; ///< Before the fixes.
  std::map<std::string, uint64_t> Written;  ///< Hashes after them.
  std::vector<std::vector<Edit>> Fixes;
  std::map<std::string, std::string> RealPaths;
  std::map<std::string, std::set<uint64_t>> Hashes;
  std::map<std::string, std::string> Refused; ///< Files, and why.
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_FIX_FIXES_H
