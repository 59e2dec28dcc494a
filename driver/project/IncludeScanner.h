//===--- IncludeScanner.h - Follows includes without parsing ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PROJECT_INCLUDESCANNER_H
#define CUDA_TIDY_DRIVER_PROJECT_INCLUDESCANNER_H

#include "driver/project/Libraries.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda::driver {
/// Reads `#include` lines, whatever `#if` they are under.
class IncludeScanner {
public:
  struct Reach {
    /// The project's, by absolute path, each with the macro of the nearest
    /// `#ifdef` on the way to it, if any.
    llvm::StringMap<std::string> Headers;
    bool UsesCuda = false; ///< Some file includes the runtime or driver API.
    /// Macros such as `USE_CUDA` on which that include depends.
    std::set<std::string> CudaSwitches;
  };

  /// What \p Command's file includes, directly or not.
  const Reach &reach(const Compile &Command);

  /// Adds the folders under which the project, or a package, has the headers
  /// that \p Command would not find, and defines its `CudaSwitches`. The
  /// project lies in \p Root.
  void guessFlags(Compile &Command, StringRef Root);

  /// The file names in the `#include` lines of the code directly in \p
  /// Directory.
  const llvm::StringSet<> &namesIncludedIn(StringRef Directory);

private:
  struct Include {
    std::string Name;
    bool Quoted;
    std::string Guard; ///< The macro of the `#ifdef` around it, if any.
  };
  using Guesser =
      llvm::function_ref<std::string(const Include &, StringRef From)>;

  Reach follow(const Compile &Command, Guesser Guess);
  const std::vector<Include> &includesOf(StringRef File);
  const std::string &fileAt(StringRef Directory, StringRef Name);
  const Strings &filesNamed(StringRef Name, StringRef Root);

  Libraries Installed;
  llvm::StringMap<std::vector<Include>> Includes;
  llvm::StringMap<Strings> Defines;
  llvm::StringMap<std::string> Lookups;
  llvm::StringMap<Reach> Reaches;
  llvm::StringMap<llvm::StringSet<>> NamesByFolder;
  llvm::StringMap<llvm::StringMap<Strings>> ByRootAndName;
};

/// How many leading path components \p A and \p B share.
unsigned sharedDepth(StringRef A, StringRef B);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PROJECT_INCLUDESCANNER_H
