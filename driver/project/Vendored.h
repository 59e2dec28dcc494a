//===--- Vendored.h - Others' code in the project's tree --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PROJECT_VENDORED_H
#define CUDA_TIDY_DRIVER_PROJECT_VENDORED_H

#include "support/Paths.h"
#include "llvm/ADT/StringMap.h"

namespace clang::tidy::cuda::driver {

/// Tells the copies of other projects: what lies in a folder such as
/// `third_party`, or in a checkout within the checkout.
class Vendored {
public:
  /// Naming a path makes the user's own every such folder that it lies in.
  explicit Vendored(ArrayRef<std::string> Named);

  /// \p File is absolute.
  bool contains(StringRef File);

private:
  bool holds(StringRef Folder);

  /// By folder.
  llvm::StringMap<bool> Known;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PROJECT_VENDORED_H
