//===--- SourceFiles.h - The files as Clang sees them -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_SOURCEFILES_H
#define CUDA_TIDY_DRIVER_PARSE_SOURCEFILES_H

#include "driver/cache/Inputs.h"
#include "driver/nvcc/Compile.h"
#include "driver/parse/Repairs.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::tidy::cuda::driver {
/// The disk with unsaved text and repairs laid over it. It records what is
/// read and what is looked for in vain.
class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
  SourceFiles(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk,
              const Compile &Command, ArrayRef<UnsavedFile> Unsaved);

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override;
  bool exists(const Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const Twine &Path,
                                          std::error_code &Error) override;

  /// What was used since the last call.
  Inputs takeInputs();

  /// Has the next `takeInputs` include \p Earlier.
  void restoreInputs(const Inputs &Earlier) { Restored.merge(Earlier); }

  /// Applied to files that are opened from now on.
  Repairs Applied;
  const Overlay Unsaved;

private:
  std::string absolute(const Twine &Path) const;
  InputFolder &folder(StringRef Path);
  void noteLookup(StringRef Path, bool Found);
  std::unique_ptr<llvm::MemoryBuffer>
  rewrite(StringRef Path, std::unique_ptr<llvm::MemoryBuffer> Buffer) const;

  const Compile &Command;
  Inputs Restored;
  llvm::StringMap<InputFile> Files;
  llvm::StringMap<InputFolder> Folders;
  llvm::StringMap<bool> FolderExists;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_SOURCEFILES_H
