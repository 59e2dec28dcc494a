//===--- Sizes.h - Byte counts that do not fit their buffers ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_HOST_SIZES_H
#define CUDA_TIDY_ANALYSIS_HOST_SIZES_H

#include "analysis/host/Pointers.h"

namespace clang::tidy::cuda {

struct SizeFault {
  enum Reason : uint8_t {
    Elements,
    SizeOfPointer,
    WrongType,
    NarrowPitch,
    Overrun
  };
  Reason Why;
  Occurrence Where;
  StringRef Function;
  const Expr *Argument;
  Term Bytes;
  /// The buffer that shows the size to be wrong.
  const Object *Buffer = nullptr;
  QualType Element;
  /// For an overrun: where the copy starts, and whether it writes there.
  int64_t Offset = 0;
  bool Writes = false;
  /// For an allocation: the uses that it is too small for.
  std::vector<Occurrence> Victims;
};

class SizeFaults {
public:
  explicit SizeFaults(Unit &TU);

  std::deque<SizeFault> Faults;
  /// Whether the size of this allocation is among the faults.
  bool explains(const Object *Buffer) const {
    return ByAllocation.contains(Buffer);
  }

private:
  void checkCopy(const Copy &C, bool SizeVaries);
  void blameAllocation(const Object *Made, SizeFault::Reason Why,
                       QualType Element);

  ASTContext &Context;
  llvm::DenseMap<const Object *, SizeFault *> ByAllocation;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_HOST_SIZES_H
