//===--- FlatParameter.h - Flat pointers for kernels ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_FLATPARAMETER_H
#define CUDA_TIDY_CHECKS_FIXES_FLATPARAMETER_H

#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// Makes each of \p Parameters, which point to arrays, point to their elements:
/// in the kernel's declarations, its subscripts and its launches.
Edits flattenParameters(Unit &TU, const Body &Kernel,
                        ArrayRef<const ParmVarDecl *> Parameters);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_FLATPARAMETER_H
