//===--- SharedLog.h - Who touched shared memory ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_SHAREDLOG_H
#define CUDA_TIDY_ANALYSIS_KERNEL_SHAREDLOG_H

#include "analysis/engine/Machine.h"
#include "analysis/kernel/Threads.h"

namespace clang::tidy::cuda {

/// Records each thread's accesses to shared memory, to find two that no barrier
/// separates.
class SharedLog {
public:
  struct Access {
    const Object *Target;
    Term Offset;
    int64_t Size;
    AccessKind Kind;
    Term Stored;
    Occurrence Where;
    Path Route;
    bool Volatile;
  };

  SharedLog(size_t Threads, bool BlockGuessed)
      : Threads(Threads), BlockGuessed(BlockGuessed) {}

  /// \p Returned is non-zero for the threads that have left the kernel.
  void record(const Access &A, const Term &Returned);
  void blockBarrier() { ++Phase; }
  void warpBarrier() { ++WarpPhase; }
  /// Some writes were not seen, so a slot that looks unwritten may not be.
  void noteUnseenWrites();
  void distrust(const Object *Target) { Arrays[Target].Untrusted = true; }
  std::vector<Race> races() const;

  /// A read of a slot that only a thread that has returned would have written.
  struct StaleRead {
    Occurrence Read;
    int64_t Reader, Writer;
  };
  std::optional<StaleRead> Stale;
  /// The kernel relies by design on a warp running in step.
  bool TrustsWarps = false;

private:
  static constexpr int16_t Nobody = -1, Several = -2;
  struct Touch {
    int16_t Thread = Nobody;
    uint32_t Index = 0; ///< Into Accesses.
  };
  struct Slot {
    Touch Write, Atomic, Reads[2];
    int16_t OwedBy = Nobody;
  };
  struct Array {
    std::vector<Slot> Slots;
    int64_t Granule = 0;
    bool Untrusted = false, UnseenWrites = false;
  };
  struct Entry {
    Occurrence Where;
    const PathConstraint *Constraints;
    AccessKind Kind;
    unsigned Phase, WarpPhase;
    bool Volatile, StoresData;
  };

  void conflict(const Object *Target, Touch Earlier, int16_t Thread);
  void visit(const Access &A, Array &Into, Slot &S, int16_t Thread);

  size_t Threads;
  bool BlockGuessed;
  unsigned Phase = 0, WarpPhase = 0;
  llvm::SmallDenseMap<const Object *, Array, 4> Arrays;
  std::vector<Entry> Accesses;
  std::vector<std::pair<const Object *, Race>> Found;
  llvm::DenseSet<std::pair<const Expr *, const Expr *>> Reported;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_SHAREDLOG_H
