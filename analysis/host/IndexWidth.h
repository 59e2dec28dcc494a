//===--- IndexWidth.h - 32-bit arithmetic that is widened late --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_HOST_INDEXWIDTH_H
#define CUDA_TIDY_ANALYSIS_HOST_INDEXWIDTH_H

#include "analysis/host/Pointers.h"

namespace clang::tidy::cuda {

/// An allocation or a copy whose size has wrapped, for the values in sight.
struct WrappedSize {
  const Expr *Operation;
  /// The function that holds the operation, if it is one of the user's.
  const Body *In;
  Occurrence Use;
};
std::vector<WrappedSize> wrappedSizes(Unit &TU);

/// `size_t i = blockIdx.x * blockDim.x + ...` checked against a 64-bit count:
/// the types say that the count may be large, and the product cannot follow.
struct LateWidening {
  const Expr *Operation;
  const Body *In;
  const BinaryOperator *Comparison;
  const ParmVarDecl *Count;
};
std::vector<LateWidening> lateWidenings(Unit &TU);

/// Whether \p E, were it 64 bits wide, would reach its use without narrowing.
bool staysWide(const Body &In, const Expr *E);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_HOST_INDEXWIDTH_H
