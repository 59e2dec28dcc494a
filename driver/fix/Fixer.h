//===--- Fixer.h - Turning fixes into new files -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_FIX_FIXER_H
#define CUDA_TIDY_DRIVER_FIX_FIXER_H

#include "driver/cache/Inputs.h"
#include "driver/fix/EditSet.h"
#include <set>

namespace clang::tidy::cuda::driver {

/// Gathers fixes, shows the files as they would be with any of them, and writes
/// those to disk. Files are known by their real paths, so that links stay links
/// and a file is edited once.
class Fixer {
public:
  /// \p Style is the clang-format style for the changed code.
  explicit Fixer(std::string Style) : Style(std::move(Style)) {}

  /// Notes what the \p Files of some fixes were like in \p Used, from which
  /// they were made. Those within \p Protected will be refused.
  void vouchFor(const std::set<std::string> &Files, const Inputs &Used,
                const Strings &Protected);
  /// Takes the fix unless it overlaps another or a file of its is refused.
  /// \p F must outlive this, and its files have been vouched for.
  void add(const Finding &F, ArrayRef<Edit> Fix);

  struct Fix {
    const Finding *For;
    std::vector<Edit> Edits;
  };
  using Selection = std::vector<const Fix *>;
  Selection all() const;
  /// The files that \p Chosen change.
  Expected<std::vector<UnsavedFile>> preview(const Selection &Chosen) const;
  /// Those of \p Chosen that write the line of a compile error among
  /// \p Findings, which are of the preview, each with that error.
  using Blame = std::map<const Fix *, std::string>;
  Blame blame(ArrayRef<Finding> Findings, const Selection &Chosen) const;
  /// Writes all of \p Files, a preview, or none if one has been edited since.
  llvm::Error commit(ArrayRef<UnsavedFile> Files) const;

  unsigned Overlapping = 0; ///< A new analysis may offer them again.
  Strings Errors;

private:
  bool isEditable(const std::string &File);

  std::string Style;
  EditSet Taken;
  std::vector<Fix> Fixes;
  std::map<std::string, std::string> Texts; ///< Before the fixes.
  std::map<std::string, std::string> RealPaths;
  std::map<std::string, std::set<uint64_t>> Hashes;
  std::map<std::string, std::string> Refused; ///< Files, and why.
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_FIX_FIXER_H
