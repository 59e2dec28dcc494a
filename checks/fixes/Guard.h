//===--- Guard.h - Keeping threads inside a buffer --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_GUARD_H
#define CUDA_TIDY_CHECKS_FIXES_GUARD_H

#include "checks/framework/CudaCheck.h"

namespace clang::tidy::cuda {

/// Adds to \p F the fix that mends the guard of \p Overrun, or that adds one if
/// the threads which it turns away have nothing else to do in that statement.
void suggestGuard(Unit &TU, const OutOfBounds &Overrun, Finding &F);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_GUARD_H
