// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang's CUDA prelude includes this header of cuRAND's, which is an optional
// part of the toolkit. It needs nothing from it.

#ifndef __CUDA_TIDY_IN_PRELUDE__
#error "cuRAND's headers are not installed"
#endif
