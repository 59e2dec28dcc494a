//===--- Inputs.h - What an analysis read from disk -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_CACHE_INPUTS_H
#define CUDA_TIDY_DRIVER_CACHE_INPUTS_H

#include "driver/cache/Overlay.h"
#include "support/Paths.h"
#include "support/Serial.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace clang::tidy::cuda::driver {
/// A number that changes whenever the file or folder at \p Path does, even if
/// its size and modification time are put back. Zero if there is none.
/// \p Settled is set if it is old enough for a further change to show too.
uint64_t stampOf(const std::string &Path, bool *Settled = nullptr);

/// A file that was read, as it was then.
struct InputFile {
  std::string Path; ///< Absolute.
  uint64_t Hash = 0;
  uint64_t Stamp = 0; ///< Zero if only the hash can tell.
  CUDA_TIDY_FIELDS(Path, Hash, Stamp)
};

/// The names that were looked for in a folder without being read.
struct InputFolder {
  std::string Path;
  uint64_t Stamp = 0; ///< Zero if only looking again can tell.
  Strings Absent, Present;
  std::optional<Strings> Listing; ///< All entries, if it was listed.
  CUDA_TIDY_FIELDS(Path, Stamp, Absent, Present, Listing)
};

/// All that a result depends on in the file system.
struct Inputs {
  std::vector<InputFile> Files;
  std::vector<InputFolder> Folders;
  CUDA_TIDY_FIELDS(Files, Folders)

  void merge(const Inputs &Other);
};

/// Tells whether inputs are as they were. It looks at each path once, so it
/// serves one moment. Safe to share between threads.
class InputChecker {
public:
  bool unchanged(const Inputs &Recorded, const Overlay &Unsaved = {});

private:
  uint64_t stamp(const std::string &Path);
  uint64_t hash(const std::string &Path);

  std::mutex Lock;
  llvm::StringMap<uint64_t> Stamps, Hashes;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_CACHE_INPUTS_H
