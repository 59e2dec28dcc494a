//===--- Numbers.h - Numbers in messages ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_SUPPORT_NUMBERS_H
#define CUDA_TIDY_SUPPORT_NUMBERS_H

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace clang::tidy::cuda {

/// "262,144"
std::string number(int64_t Value);
/// "640 KiB", or "49,153 bytes" where rounding would hide a small excess.
std::string bytes(int64_t Value);
/// "1 file", "2 files".
std::string counted(size_t Count, StringRef Noun, StringRef Plural = "");

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_SUPPORT_NUMBERS_H
