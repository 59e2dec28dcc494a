//===--- HostHeap.h - Moving host arrays off the stack ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_HOSTHEAP_H
#define CUDA_TIDY_CHECKS_FIXES_HOSTHEAP_H

#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// Gives each of \p Moved heap storage, under a reference of the same name and
/// type, so that `sizeof`, decay and initial values stay as they were.
Edits moveToHostHeap(Unit &TU, const Body &In, ArrayRef<const VarDecl *> Moved);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_HOSTHEAP_H
