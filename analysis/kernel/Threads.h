//===--- Threads.h - Faults among a block's threads -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_THREADS_H
#define CUDA_TIDY_ANALYSIS_KERNEL_THREADS_H

#include "analysis/kernel/Launches.h"

namespace clang::tidy::cuda {

/// A thread of the block that was run.
struct ThreadId {
  std::array<int64_t, 3> Thread{}, Block{};
  /// Its number in the grid, if the launch has one dimension.
  std::optional<int64_t> Global;
  /// Its number in the block.
  int64_t Lane = 0;
};

/// The launch under which something was seen.
struct Scenario {
  const FunctionDecl *Kernel = nullptr;
  /// Null if no launch is in sight.
  const Launch *Launched = nullptr;
  /// The witness, as far as the fault depends on it.
  std::vector<std::pair<const Node *, int64_t>> Values;
};

struct OutOfBounds {
  Scenario When;
  Occurrence Access;
  bool Writes = false, BeforeStart = false;
  Object Buffer;
  /// The host's record of the buffer, if it came from there.
  const Object *Allocation = nullptr;
  /// In bytes; nothing if only the guard shows where the data ends.
  std::optional<int64_t> Extent;
  int64_t Offset = 0, ElementSize = 1;
  ThreadId First, Last;
  /// A comparison that lets exactly these threads through by one too many.
  const BinaryOperator *Guard = nullptr;
  /// A kernel parameter that holds the number of elements.
  const ParmVarDecl *Count = nullptr;
};

struct DivergentBarrier {
  Scenario When;
  Occurrence Barrier;
  /// Unset if threads part by the data that they read.
  std::optional<ThreadId> Arrives, Absent;
  /// Set if the absent thread has returned: a read of what it was to write.
  Occurrence StaleRead;
};

struct Race {
  Scenario When;
  const NamedDecl *Variable = nullptr;
  Occurrence Earlier, Later;
  bool EarlierWrites = false, LaterWrites = false;
  int64_t EarlierThread = 0, LaterThread = 0;
};

struct WrappedIndex {
  Scenario When;
  const Expr *Operation;
  /// Unset if the operation is the test of a loop whose counter overflows.
  Occurrence Access;
  ThreadId Thread;
};

/// A kernel using memory that is not there for it.
struct ForeignAccess {
  const Launch *Launched;
  Occurrence Access;
  const Object *Target;
  Occurrence Freed;
};

struct ThreadFacts {
  std::vector<OutOfBounds> Overruns;
  std::vector<DivergentBarrier> Barriers;
  std::vector<Race> Races;
  std::vector<WrappedIndex> Wraps;
  std::vector<ForeignAccess> Foreign;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_THREADS_H
