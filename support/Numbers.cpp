//===--- Numbers.cpp - Numbers in messages --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "support/Numbers.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::tidy::cuda {

std::string number(int64_t Value) { return llvm::formatv("{0:N}", Value); }

std::string bytes(int64_t Value) {
  constexpr int64_t KiB = 1024;
  if (Value < KiB || (Value < KiB * KiB && Value % KiB))
    return number(Value) + (Value == 1 ? " byte" : " bytes");
  unsigned Unit = 0;
  for (; Unit < 3 && Value >> (10 * Unit + 20); ++Unit) {
  }
  const int64_t Size = KiB << 10 * Unit;
  return (Value % Size ? llvm::formatv("{0:F1}", double(Value) / Size).str()
                       : number(Value / Size)) +
         " " + "KMGT"[Unit] + "iB";
}

std::string counted(size_t Count, StringRef Noun, StringRef Plural) {
  return std::to_string(Count) + " " +
         (Count == 1       ? Noun.str()
          : Plural.empty() ? Noun.str() + "s"
                           : Plural.str());
}

} // namespace clang::tidy::cuda
