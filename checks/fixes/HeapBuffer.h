//===--- HeapBuffer.h - Moving per-thread arrays ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_HEAPBUFFER_H
#define CUDA_TIDY_CHECKS_FIXES_HEAPBUFFER_H

#include "analysis/resources/Footprint.h"
#include "checks/framework/CudaCheck.h"

namespace clang::tidy::cuda {

/// Whether \p Var has a constant initialiser and is never written.
bool isConstantTable(const Body &In, const VarDecl *Var);
void suggestStaticTable(Unit &TU, const VarDecl *Var, Finding &F);

/// Adds to \p F the fix that gives each of the \p Large arrays of \p Object's
/// kernel one buffer from the host, interleaved by thread so that a warp's
/// accesses coalesce. Where there can be no such fix, adds advice.
void suggestHeapBuffers(Unit &TU, const Sized &Object, ArrayRef<Sized> Large,
                        int64_t MaxHeapBytes, StringRef Checker, Finding &F);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_HEAPBUFFER_H
