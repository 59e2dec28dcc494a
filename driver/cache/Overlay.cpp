//===--- Overlay.cpp - Text that stands in for files ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/cache/Overlay.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda::driver {

namespace fs = llvm::sys::fs;

Overlay::Overlay(ArrayRef<UnsavedFile> Files) : Files(Files) {
  for (const UnsavedFile &File : Files)
    if (fs::UniqueID ID; !fs::getUniqueID(File.Path, ID))
      OnDisk[ID] = &File;
}

const UnsavedFile *Overlay::find(StringRef Path) const {
  if (Files.empty())
    return nullptr;
  if (fs::UniqueID ID; !fs::getUniqueID(Path, ID))
    return OnDisk.lookup(ID);
  if (!addsFiles())
    return nullptr;
  const std::string Plain = absolutePath(Path);
  const auto *Found = llvm::find_if(
      Files, [&](const UnsavedFile &File) { return File.Path == Plain; });
  return Found == Files.end() ? nullptr : Found;
}

} // namespace clang::tidy::cuda::driver
