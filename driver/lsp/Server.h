//===--- Server.h - --lsp ---------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_LSP_SERVER_H
#define CUDA_TIDY_DRIVER_LSP_SERVER_H

#include "driver/config/Options.h"

namespace clang::tidy::cuda::driver {
/// Speaks the language server protocol on standard input and output until the
/// editor leaves. Returns the exit status.
int serve(const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_LSP_SERVER_H
