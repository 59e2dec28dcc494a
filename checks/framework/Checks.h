//===--- Checks.h - A factory for each check --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FRAMEWORK_CHECKS_H
#define CUDA_TIDY_CHECKS_FRAMEWORK_CHECKS_H

#include "checks/framework/CudaCheck.h"

namespace clang::tidy::cuda {

#define CHECK(Id, Name)                                                        \
  std::unique_ptr<ClangTidyCheck> create##Id##Check(StringRef,                 \
                                                    ClangTidyContext *);
#include "checks/framework/Checks.def"

/// Defines the factory of the class `<Id>Check`.
#define CUDA_TIDY_DEFINE_CHECK(Id)                                             \
  std::unique_ptr<ClangTidyCheck> create##Id##Check(                           \
      StringRef Name, ClangTidyContext *Context) {                             \
    return std::make_unique<Id##Check>(Name, Context);                         \
  }

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FRAMEWORK_CHECKS_H
