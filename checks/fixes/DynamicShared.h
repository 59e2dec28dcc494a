//===--- DynamicShared.h - Fixes that opt in to shared memory ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_DYNAMICSHARED_H
#define CUDA_TIDY_CHECKS_FIXES_DYNAMICSHARED_H

#include "analysis/kernel/Launches.h"
#include "analysis/resources/Footprint.h"
#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// Moves the kernel's own largest array to dynamic shared memory, if the rest
/// then fits, and gives every launch its size and the opt-in.
Edits makeSharedDynamic(Unit &TU, const Body &Kernel, const Footprint &Needs,
                        StringRef Checker);

/// Adds the opt-in that \p L lacks.
Edits addOptIn(Unit &TU, const Launch &L, StringRef Checker);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_DYNAMICSHARED_H
