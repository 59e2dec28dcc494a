//===--- Architectures.h - Limits of each GPU -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_CUDA_ARCHITECTURES_H
#define CUDA_TIDY_ANALYSIS_CUDA_ARCHITECTURES_H

#include "analysis/cuda/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

inline constexpr int64_t KiB = 1024;
/// Shared memory that a block gets without opting in.
inline constexpr int64_t DefaultSharedLimit = 48 * KiB;
inline constexpr int64_t MaxLocalBytes = 512 * KiB;
/// The per-thread stack that every context reserves anyway.
inline constexpr int64_t DefaultStackBytes = KiB;
inline constexpr int64_t MaxBlockThreads = 1024;
inline constexpr int64_t MaxBlockDim[] = {1024, 1024, 64};
inline constexpr int64_t MaxGridDim[] = {INT32_MAX, 65535, 65535};
inline constexpr int64_t WarpSize = 32;

struct Architecture {
  unsigned Version; ///< 90 for compute capability 9.0.
  int64_t SharedPerSM, SharedPerBlock;
  int64_t ThreadsPerSM, BlocksPerSM;
};
llvm::ArrayRef<Architecture> architectures();

/// What this translation unit is compiled for.
struct Build {
  std::vector<Target> Targets;
  /// The one that this parse is for, if it is of the device side.
  std::optional<Target> Parsed;
  /// No flag chose the targets, so they say nothing of the user's GPU.
  bool Defaulted = false;
  /// It also holds code for whatever GPU the machine that builds it has.
  bool Native = false;
  /// The driver listed them all; stock clang-tidy shows one at most.
  bool IsComplete = false;
  /// As in CUDART_VERSION; 0 without a toolkit header.
  unsigned Toolkit = 0;

  static Build of(Preprocessor &PP);
  /// The targets, each GPU once.
  std::vector<Target> gpus() const;
  /// The oldest compute capability that the toolkit compiles for.
  unsigned oldestSupported() const;
};

/// The GPU memory that a frame of \p Bytes makes a launch reserve on an H100,
/// the GPU that messages use as their example.
int64_t reservedOnH100(int64_t Bytes);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_CUDA_ARCHITECTURES_H
