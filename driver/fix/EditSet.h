//===--- EditSet.h - Edits that can be made together ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_FIX_EDITSET_H
#define CUDA_TIDY_DRIVER_FIX_EDITSET_H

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

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_FIX_EDITSET_H
