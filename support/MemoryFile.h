//===--- MemoryFile.h - A file that has no name to leave --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_SUPPORT_MEMORYFILE_H
#define CUDA_TIDY_SUPPORT_MEMORYFILE_H

#include "support/Paths.h"

namespace clang::tidy::cuda {

/// A file in memory that child processes can open. It is gone when they and
/// this process are, however they end.
class MemoryFile {
public:
  MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  /// If the file could not be made, opening this path fails.
  std::string path() const { return "/proc/self/fd/" + std::to_string(FD); }

private:
  int FD;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_SUPPORT_MEMORYFILE_H
