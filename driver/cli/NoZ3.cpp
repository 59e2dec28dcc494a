//===--- NoZ3.cpp - Keeps Z3 out of the binary ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SMTAPI.h"

// The static analyzer can ask Z3, though clang-tidy does not have it do so.
// With these definitions the linker leaves out LLVM's, and the library with it.
llvm::SMTSolverRef llvm::CreateZ3Solver() {
  reportFatalUsageError("cuda-tidy is built without Z3");
}

void llvm::SMTSolver::dump() const { print(errs()); }
