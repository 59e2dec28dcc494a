//===--- StagedFile.cpp - Replaces a file at one stroke -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "support/StagedFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace clang::tidy::cuda {
namespace fs = llvm::sys::fs;

StagedFile::~StagedFile() {
  if (Temporary)
    llvm::consumeError(Temporary->discard());
}

llvm::Error StagedFile::write(StringRef Bytes) {
  if (llvm::Error Error =
          fs::TempFile::create(Path + ".tmp-%%%%%%%%").moveInto(Temporary))
    return llvm::createFileError(Path, std::move(Error));
  if (fs::file_status Old; !fs::status(Path, Old)) {
    // Only root may give a file away.
    std::ignore =
        fs::changeFileOwnership(Temporary->FD, Old.getUser(), Old.getGroup());
    if (std::error_code Error =
            fs::setPermissions(Temporary->FD, Old.permissions()))
      return llvm::createFileError(Path, Error);
  }
  llvm::raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false,
                          /*unbuffered=*/true);
  OS << Bytes;
  std::error_code Error = OS.error();
  OS.clear_error();
  return Error ? llvm::createFileError(Path, Error) : llvm::Error::success();
}

llvm::Error StagedFile::commit() {
  llvm::Error Error = std::exchange(Temporary, std::nullopt)->keep(Path);
  return Error ? llvm::createFileError(Path, std::move(Error))
               : llvm::Error::success();
}

llvm::Error writeFile(const Twine &Path, StringRef Bytes) {
  StagedFile File(Path.str());
  if (llvm::Error Error = File.write(Bytes))
    return Error;
  return File.commit();
}

} // namespace clang::tidy::cuda
