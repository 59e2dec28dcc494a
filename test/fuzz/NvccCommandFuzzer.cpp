//===--- NvccCommandFuzzer.cpp - Fuzzes nvcc's command line ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/nvcc/NvccCommand.h"
#include "driver/nvcc/Targets.h"

using namespace clang::tidy::cuda::driver;

/// The input is the response file `a`, which may name itself.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::vfs::InMemoryFileSystem Files;
  Files.addFile("/a", 0, llvm::MemoryBuffer::getMemBufferCopy({Data, Size}));
  auto Command = llvm::expectedToOptional(parseNvccCommand({"@a"}, "/", Files));
  if (!Command)
    return 0;
  Targets Built;
  for (const auto &[Arch, Codes] : Command->Gencodes)
    Built.add(Arch, Codes, 1300);
  Built.finish(1300);
  for (auto Device : Built.Compiled)
    if (clang::tidy::cuda::Target::parse(Device.name()) != Device ||
        deviceFlags(Device).empty())
      __builtin_trap();
  return 0;
}
