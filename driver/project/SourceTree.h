//===--- SourceTree.h - The files of a project ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PROJECT_SOURCETREE_H
#define CUDA_TIDY_DRIVER_PROJECT_SOURCETREE_H

#include "support/Paths.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::driver {
/// The patterns of `.gitignore` files.
class IgnoreRules {
public:
  /// Adds the lines of \p Text, which apply below \p Directory.
  void add(StringRef Directory, StringRef Text);
  bool ignores(StringRef Path, bool IsDirectory) const;

private:
  struct Rule {
    std::string Directory;
    std::shared_ptr<llvm::Regex> Pattern;
    bool Negated, DirectoriesOnly;
  };
  std::vector<Rule> Rules;
};

/// The top of the git checkout that holds \p Directory; empty if there is none.
std::string checkoutRoot(StringRef Directory);

using OnUnreadable =
    llvm::function_ref<void(StringRef Folder, std::error_code)>;

/// The files below \p Directory, sorted, except what git ignores and what lies
/// in hidden folders, CMake's scratch folders or Python environments.
Strings listSourceTree(StringRef Directory, OnUnreadable Complain = nullptr);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PROJECT_SOURCETREE_H
