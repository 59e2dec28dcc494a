//===--- HeaderFilter.h - A C++ header filter, read for CUDA ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_RUN_HEADERFILTER_H
#define CUDA_TIDY_DRIVER_RUN_HEADERFILTER_H

#include "driver/config/Options.h"
#include "driver/parse/Finding.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::driver {

/// A config file's `HeaderFilterRegex` may have been written with no thought of
/// `.cuh` files. Our findings in one are shown if they would be in a `.h` or
/// `.hpp` file of its name, or if the filter is empty.
class HeaderFilter {
public:
  /// \p Config is that of the file that is analysed.
  HeaderFilter(const Options &O, const ClangTidyOptions &Config);

  /// The options under which clang-tidy lets every `.cuh` file through.
  const Options &options() const { return Widened; }
  /// Whether \p F, which was let through, is to be shown for \p MainFile.
  bool shows(const Finding &F, StringRef MainFile) const;

private:
  Options Widened;
  /// Unset if nothing was widened.
  std::optional<std::string> Written;
  llvm::Regex Pattern;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_RUN_HEADERFILTER_H
