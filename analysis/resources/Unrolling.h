//===--- Unrolling.h - How much code forced unrolling makes -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_RESOURCES_UNROLLING_H
#define CUDA_TIDY_ANALYSIS_RESOURCES_UNROLLING_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

struct UnrolledLoop {
  const Stmt *Loop;
  SourceLocation Pragma;
  const Body *In;
  /// How many times the compiler is told to copy the innermost body.
  int64_t Copies;
  /// An estimate, in machine instructions.
  int64_t Instructions;
};

/// The outermost loops in device code whose pragmas multiply them to more than
/// \p Limit instructions.
std::vector<UnrolledLoop> unrolledLoopsOver(Unit &TU, int64_t Limit);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_RESOURCES_UNROLLING_H
