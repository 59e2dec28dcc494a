//===--- DiffFuzzer.cpp - Fuzzes the parser of patches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Diff.h"

using namespace clang::tidy::cuda::driver;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto Parsed = llvm::expectedToOptional(parseDiff({Data, Size}));
  if (!Parsed)
    return 0;
  // A count in a header must not make us do more work than the patch is long.
  for (const auto &[Path, Change] : *Parsed)
    for (unsigned Line : Change.Lines)
      if (Change.Lines.size() > Size || !Change.touches(Line, Line))
        __builtin_trap();
  return 0;
}
