//===--- Cache.cpp - The cache folder -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/cache/Cache.h"
#include "driver/cache/Inputs.h"
#include "support/StagedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace clang::tidy::cuda::driver {
namespace fs = llvm::sys::fs;

/// LLVM prunes only the files whose names start so.
static constexpr StringRef EntryPrefix = "llvmcache-";

bool isCacheEntry(StringRef Path) {
  return llvm::sys::path::filename(Path).starts_with(EntryPrefix);
}

bool Cache::prepare() const {
  return isEnabled() &&
         !fs::create_directories(Directory, /*IgnoreExisting=*/true,
                                 fs::owner_all) &&
         fs::can_write(Directory);
}

std::string Cache::digest(StringRef Bytes) const {
  static const uint64_t Binary = stampOf(executablePath());
  // Precompiled headers refer to each other by path, so the folder counts too.
  llvm::XXH128_hash_t Hash = llvm::xxh3_128bits(
      llvm::arrayRefFromStringRef(serialise(Binary, Directory, Bytes.str())));
  return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

std::string Cache::pathOf(StringRef Key) const {
  return (Directory + "/" + EntryPrefix + Key).str();
}

bool Cache::store(StringRef Key, StringRef Bytes) const {
  return prepare() && !llvm::errorToBool(writeFile(pathOf(Key), Bytes));
}

void Cache::exclusively(StringRef Key, llvm::function_ref<void()> Work) const {
  // The system drops the lock of a killed process. Without a lock, work is
  // only done twice.
  int File = -1;
  if (!fs::openFileForWrite(pathOf(Key) + ".lock", File, fs::CD_OpenAlways))
    std::ignore = fs::lockFile(File);
  Work();
  if (File >= 0)
    std::ignore = fs::closeFile(File);
}

void Cache::prune(unsigned SizeMiB) const {
  llvm::CachePruningPolicy Policy;
  // Looking at every entry takes longer than checking an edited file.
  Policy.Interval = std::chrono::seconds(SizeMiB < 256 ? 0 : 30);
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = std::max<uint64_t>(uint64_t(SizeMiB) << 20, 1);
  Policy.MaxSizePercentageOfAvailableSpace = 50;
  if (prepare())
    llvm::pruneCache(Directory, Policy);
}

} // namespace clang::tidy::cuda::driver
