//===--- MemoryFile.cpp - A file that has no name to leave ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "support/MemoryFile.h"
#include <sys/mman.h>
#include <unistd.h>

namespace clang::tidy::cuda {

MemoryFile::MemoryFile() : FD(::memfd_create("cuda-tidy", 0)) {}

MemoryFile::~MemoryFile() { ::close(FD); }

} // namespace clang::tidy::cuda
