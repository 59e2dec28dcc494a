//===--- Scratch.h - A folder for one test ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_TEST_UNIT_DRIVER_SCRATCH_H
#define CUDA_TIDY_TEST_UNIT_DRIVER_SCRATCH_H

#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda::driver {
class Scratch {
public:
  Scratch() {
    SmallString<128> Made;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("cuda-tidy-test", Made));
    Root = realPath(Made);
  }
  Scratch(const Scratch &) = delete;
  ~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Root)); }

  std::string path(StringRef Name) const { return absolutePath(Name, Root); }

  /// Creates the folders on the way, and returns the file's path.
  std::string write(StringRef Name, StringRef Text = "") const {
    EXPECT_FALSE(llvm::sys::fs::create_directories(
        llvm::sys::path::parent_path(path(Name))));
    llvm::cantFail(overwriteFile(path(Name), Text));
    return path(Name);
  }

  std::string read(StringRef Name) const {
    return llvm::cantFail(readFile(path(Name)));
  }

  std::string Root;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_TEST_UNIT_DRIVER_SCRATCH_H
