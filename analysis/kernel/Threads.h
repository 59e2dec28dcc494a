//===--- Threads.h - What the threads of a block do -------------*- C++ -*-===//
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
  /// The value tried for unknown inputs, if the witness depends on it.
  std::optional<int64_t> Trial;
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
  /// Statements that only some threads of a block were seen to reach.
  llvm::DenseSet<SourceLocation> Divergent;
};

/// What the host knows when it launches a kernel.
struct HostView {
  ArrayRef<Value> Arguments;
  State Known;
  const llvm::DenseMap<const VarDecl *, Object *> *Globals = nullptr;
};

/// Runs the first and the last block of a launch, all threads in step. Inputs
/// that are unknown get a trial value, and only what does not hinge on that
/// choice becomes a fact.
class ThreadRunner {
public:
  ThreadRunner(Unit &TU, Arena &Objects, ThreadFacts &Facts)
      : TU(TU), Objects(Objects), Facts(Facts) {}

  /// Returns the host's objects that the kernel writes.
  std::vector<Object *> run(const Launch &L, const HostView &Host);
  /// Runs the kernels that no launch in sight has run.
  void runRemaining();

private:
  std::vector<Object *> runBlocks(const Body &Kernel, const Launch *L,
                                  const HostView &Host);

  Unit &TU;
  Arena &Objects;
  ThreadFacts &Facts;
  llvm::DenseSet<const FunctionDecl *> Ran;
  llvm::DenseSet<uint64_t> Contexts;
  llvm::DenseMap<const FunctionDecl *, uint64_t> Spent;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_THREADS_H
