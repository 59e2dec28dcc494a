//===--- Target.h - The name of a GPU's code --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_CUDA_TARGET_H
#define CUDA_TIDY_ANALYSIS_CUDA_TARGET_H

#include "support/Fields.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace clang::tidy::cuda {

struct Architecture;

/// Code that a build embeds: `sm_90a` or `compute_75`.
struct Target {
  unsigned Version = 0;
  char Suffix = 0; ///< 'a' for one architecture, 'f' for its family.
  bool IsPtx = false;
  auto operator<=>(const Target &) const = default;
  CUDA_TIDY_FIELDS(Version, Suffix, IsPtx)

  static std::optional<Target> parse(llvm::StringRef Name) {
    Target T;
    T.IsPtx = Name.consume_front("compute_") || Name.consume_front("lto_");
    if ((!T.IsPtx && !Name.consume_front("sm_")) ||
        Name.consumeInteger(10, T.Version) || T.Version < 10 ||
        T.Version > 999 || !(Name.empty() || Name == "a" || Name == "f"))
      return std::nullopt;
    T.Suffix = Name.empty() ? '\0' : Name.front();
    return T;
  }
  std::string name() const {
    return (IsPtx ? "compute_" : "sm_") + std::to_string(Version) +
           std::string(Suffix != 0, Suffix);
  }

  // What the hardware allows: Architectures.cpp.
  /// Null for a GPU that the table lacks.
  const Architecture *limits() const;
  /// The most static shared memory that ptxas accepts, if known.
  std::optional<int64_t> staticSharedLimit() const;
  /// Whether this code loads on a GPU of compute capability \p Gpu.
  bool runsOn(unsigned Gpu) const;
  /// How many blocks shared memory and block size let one SM hold.
  std::optional<int64_t> blocksPerSM(int64_t SharedBytes,
                                     std::optional<int64_t> Threads) const;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_CUDA_TARGET_H
