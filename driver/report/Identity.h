//===--- Identity.h - Knowing a finding again -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_IDENTITY_H
#define CUDA_TIDY_DRIVER_REPORT_IDENTITY_H

#include "driver/report/SourceText.h"

namespace clang::tidy::cuda::driver {
/// What a finding is known by after lines have moved or been indented anew.
/// Baselines hold these values, so their definitions must never change.
struct Identity {
  std::string Path; ///< From the root.
  std::string Check;
  /// The start of the line, without a `//` comment and with single spaces.
  std::string Code;
  /// Tells apart the findings that agree in all else: a hash of the place in
  /// the line and of the lines around it.
  std::string Context;
  auto operator<=>(const Identity &) const = default;
};

/// Each value depends on one finding and its file alone, so that shards, diffs
/// and whole runs agree.
class Identifier {
public:
  Identifier(std::string Root, SourceTexts &Texts)
      : Root(std::move(Root)), Texts(Texts) {}

  Identity identify(const Finding &F);

  /// A hash for review tools, which edits to other lines leave alone.
  std::string fingerprint(const Finding &F);

private:
  struct Line {
    uint64_t Alone = 0, InContext = 0; ///< Both unique within the file.
  };
  struct File {
    std::string Path;
    std::vector<Line> Lines;
  };
  const File &fileOf(const Finding &F);

  std::string Root;
  SourceTexts &Texts;
  llvm::StringMap<File> Files;
};

std::string withoutSpace(StringRef Code);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_IDENTITY_H
