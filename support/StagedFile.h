//===--- StagedFile.h - Replaces a file at one stroke -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_SUPPORT_STAGEDFILE_H
#define CUDA_TIDY_SUPPORT_STAGEDFILE_H

#include "clang/Basic/LLVM.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda {
/// New content that waits beside a file. Readers, and whoever looks after a
/// crash or a full disk, see the old content or the new, never a part.
class StagedFile {
public:
  explicit StagedFile(std::string Path) : Path(std::move(Path)) {}
  StagedFile(StagedFile &&Other)
      : Path(std::move(Other.Path)),
        Temporary(std::exchange(Other.Temporary, std::nullopt)) {}
  ~StagedFile();

  /// The owner and the permissions of an existing file are kept.
  llvm::Error write(StringRef Bytes);
  llvm::Error commit();

  const std::string &path() const { return Path; }

private:
  std::string Path;
  std::optional<llvm::sys::fs::TempFile> Temporary;
};

/// Stages \p Bytes and commits them.
llvm::Error writeFile(const Twine &Path, StringRef Bytes);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_SUPPORT_STAGEDFILE_H
