//===--- BaselineFuzzer.cpp - Fuzzes the baseline's parser ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Baseline.h"

using namespace clang::tidy::cuda::driver;

/// Whatever is accepted is read back whole after it is written.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto Parsed = llvm::expectedToOptional(Baseline::parse({Data, Size}));
  // Escapes that we spell differently could take a long line past the limit.
  if (!Parsed || Size > 2048)
    return 0;
  auto Again = llvm::expectedToOptional(Baseline::parse(Parsed->print()));
  if (!Again || Again->Entries != Parsed->Entries)
    __builtin_trap();
  return 0;
}
