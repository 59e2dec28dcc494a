//===--- Cache.h - The cache folder -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_CACHE_CACHE_H
#define CUDA_TIDY_DRIVER_CACHE_CACHE_H

#include "support/Paths.h"
#include "support/Serial.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace clang::tidy::cuda::driver {
/// A folder of entries that appear whole or not at all. Any of them may be
/// missing or damaged, and a failure to write is not an error.
class Cache {
public:
  /// With an empty \p Directory nothing is ever found or stored.
  explicit Cache(std::string Directory) : Directory(std::move(Directory)) {}

  bool isEnabled() const { return !Directory.empty(); }

  /// Creates the folder, and returns whether entries can be stored.
  bool prepare() const;

  /// A name for \p Parts that no other build of cuda-tidy shares.
  template <class... T> std::string key(const T &...Parts) const {
    return digest(serialise(Parts...));
  }

  std::string pathOf(StringRef Key) const;

  template <class T> std::optional<T> load(StringRef Key) const {
    if (!isEnabled())
      return std::nullopt;
    auto Buffer = llvm::MemoryBuffer::getFile(pathOf(Key));
    return Buffer ? deserialise<T>((*Buffer)->getBuffer()) : std::nullopt;
  }

  bool store(StringRef Key, StringRef Bytes) const;

  /// Runs \p Work while no other process does so for \p Key.
  void exclusively(StringRef Key, llvm::function_ref<void()> Work) const;

  /// Removes the entries that were used longest ago.
  void prune(unsigned SizeMiB) const;

private:
  std::string digest(StringRef Bytes) const;

  std::string Directory;
};

bool isCacheEntry(StringRef Path);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_CACHE_CACHE_H
