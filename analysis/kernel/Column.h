//===--- Column.h - A number for each thread of a block ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_COLUMN_H
#define CUDA_TIDY_ANALYSIS_KERNEL_COLUMN_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace clang::tidy::cuda {

/// Why a replayed value may not be the one that a GPU would see.
enum Doubt : uint8_t {
  /// It rests on made-up contents of a buffer, which a caller could supply.
  OnFreeData = 1 << 0,
  /// It rests on a made-up result, which the kernel may never compute.
  OnOwnData = 1 << 1,
  /// With one of those: it differs between threads.
  PerThread = 1 << 2,
  /// It rests on a made-up result of which each thread has its own.
  OnOwnElements = 1 << 3,
  /// Data are part of it, and did not only choose between exact values.
  HoldsData = 1 << 4,
  /// It means nothing.
  Untracked = 1 << 5,
};

struct Column {
  /// A single one if all threads agree.
  llvm::SmallVector<int64_t, 1> Lanes{0};
  uint8_t Doubts = 0;

  Column(int64_t Value = 0, uint8_t Doubts = 0)
      : Lanes{Value}, Doubts(Doubts) {}

  bool isUniform() const { return Lanes.size() == 1; }
  int64_t operator[](size_t Lane) const {
    return Lanes[isUniform() ? 0 : Lane];
  }
  /// These two need a column that has been collapsed.
  bool none() const { return isUniform() && !Lanes[0]; }
  bool all() const { return isUniform() && Lanes[0]; }
  /// Whether which threads it picks may be none that a run can pick.
  bool isContrived() const {
    return (Doubts & Untracked) ||
           ((Doubts & OnOwnData) && (Doubts & PerThread));
  }

  void collapse() {
    if (llvm::all_equal(Lanes))
      Lanes.truncate(1);
  }

  /// Becomes \p Compute of each lane of two other columns.
  template <typename Function>
  void combine(const Column &L, const Column &R, Function Compute) {
    const size_t Count = std::max(L.Lanes.size(), R.Lanes.size());
    Lanes.resize_for_overwrite(Count);
    Doubts = L.Doubts | R.Doubts;
    int64_t *Out = Lanes.data();
    const int64_t *A = L.Lanes.data(), *B = R.Lanes.data();
    // Three plain loops, which the compiler can vectorise.
    if (const int64_t Same = *B; R.isUniform())
      for (size_t I = 0; I < Count; ++I)
        Out[I] = Compute(A[I], Same);
    else if (const int64_t First = *A; L.isUniform())
      for (size_t I = 0; I < Count; ++I)
        Out[I] = Compute(First, B[I]);
    else
      for (size_t I = 0; I < Count; ++I)
        Out[I] = Compute(A[I], B[I]);
  }

  template <typename Function>
  static Column of(const Column &L, const Column &R, Function Compute) {
    Column Result;
    Result.combine(L, R, Compute);
    Result.collapse();
    return Result;
  }
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_COLUMN_H
