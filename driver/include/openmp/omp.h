// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Leads to GCC's omp.h. Its folder must stay off the search path, where Clang
// would pick up headers such as stdatomic.h that only GCC can read.

#include __CUDA_TIDY_OMP_H__
