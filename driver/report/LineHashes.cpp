//===--- LineHashes.cpp - GitHub's fingerprint of a line ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/LineHashes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <unordered_map>

namespace clang::tidy::cuda::driver {

/// How many UTF-16 code units, from a line's start, its hash covers.
static constexpr size_t Window = 100;
static constexpr uint64_t Base = 37;
static constexpr llvm::UTF16 EndOfFile = 0xFFFF;

std::vector<std::string> lineHashes(StringRef Text) {
  SmallVector<llvm::UTF16, 0> Saved, Units;
  llvm::convertUTF8ToUTF16String(asUtf8(Text), Saved);
  std::vector<size_t> Starts{0};
  bool AfterReturn = false;
  for (const llvm::UTF16 Unit : Saved) {
    if ((std::exchange(AfterReturn, Unit == '\r') && Unit == '\n') ||
        Unit == ' ' || Unit == '\t')
      continue;
    Units.push_back(Unit == '\r' ? '\n' : Unit);
    if (Units.back() == '\n')
      Starts.push_back(Units.size());
  }
  Units.push_back(EndOfFile);
  Units.append(Window, 0);

  std::vector<std::string> Hashes;
  std::unordered_map<uint64_t, unsigned> Repeats;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (const llvm::UTF16 Unit : ArrayRef(Units).slice(Start, Window))
      Hash = Hash * Base + Unit;
    Hashes.push_back(llvm::utohexstr(Hash, /*LowerCase=*/true) + ":" +
                     std::to_string(++Repeats[Hash]));
  }
  return Hashes;
}

} // namespace clang::tidy::cuda::driver
