//===--- HeaderFilter.cpp - A C++ header filter, read for CUDA ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/run/HeaderFilter.h"

namespace clang::tidy::cuda::driver {

HeaderFilter::HeaderFilter(const Options &O, const ClangTidyOptions &Config)
    : Widened(O) {
  const std::string Text = Config.HeaderFilterRegex.value_or("");
  if (O.Overrides.HeaderFilterRegex || Text == ".*")
    return;
  Written = Text;
  Pattern = llvm::Regex(Text);
  Widened.Overrides.HeaderFilterRegex =
      (Pattern.isValid() ? "(" + Text + ")|" : "") + "\\.cuh$";
}

bool HeaderFilter::shows(const Finding &F, StringRef MainFile) const {
  // Clang may know a header by a path from the build's folder.
  auto Matches = [&](StringRef Path) {
    return Pattern.match(Path) ||
           (Path.consume_front(F.BuildDirectory + "/") &&
            (Pattern.match(Path) || Pattern.match(("./" + Path).str())));
  };
  bool IsInCudaHeader = false;
  auto Passes = [&](const Message &M) {
    StringRef Stem = M.File;
    if (M.File == MainFile || Matches(M.File))
      return true;
    if (!Stem.consume_back(".cuh"))
      return false;
    IsInCudaHeader = true;
    return F.isCuda() && (Written->empty() || Matches((Stem + ".h").str()) ||
                          Matches((Stem + ".hpp").str()));
  };
  return !Written || F.Level == Severity::Error || Passes(F.Main) ||
         llvm::any_of(F.Notes, Passes) || !IsInCudaHeader;
}

} // namespace clang::tidy::cuda::driver
