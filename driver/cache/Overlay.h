//===--- Overlay.h - Text that stands in for files --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_CACHE_OVERLAY_H
#define CUDA_TIDY_DRIVER_CACHE_OVERLAY_H

#include "support/Paths.h"
#include "support/Serial.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace clang::tidy::cuda::driver {

/// A file's text in an editor, at an earlier commit, or with fixes applied.
struct UnsavedFile {
  std::string Path; ///< Absolute.
  std::string Text;
  CUDA_TIDY_FIELDS(Path, Text)
};

/// Finds the unsaved text of a file under any of its names.
class Overlay {
public:
  /// \p Files must outlive it.
  Overlay(ArrayRef<UnsavedFile> Files = {});

  /// \p Path is absolute. Null if the disk's text holds.
  const UnsavedFile *find(StringRef Path) const;
  bool addsFiles() const { return OnDisk.size() < Files.size(); }
  /// A file identity for \p File, if it is not on disk.
  llvm::sys::fs::UniqueID idOf(const UnsavedFile &File) const {
    return {0, uint64_t(&File - Files.begin()) + 1};
  }

private:
  ArrayRef<UnsavedFile> Files;
  llvm::DenseMap<llvm::sys::fs::UniqueID, const UnsavedFile *> OnDisk;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_CACHE_OVERLAY_H
