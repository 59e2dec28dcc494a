//===--- Resources.h - A table of what each kernel takes --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_HOST_RESOURCES_H
#define CUDA_TIDY_ANALYSIS_HOST_RESOURCES_H

#include "analysis/ast/Unit.h"
#include "support/Fields.h"

namespace clang::tidy::cuda {

/// One kernel instantiation, as plain data.
struct KernelResources {
  struct Occupancy {
    std::string Target;
    /// What shared memory and block size allow, if the GPU's limits are known.
    std::optional<int64_t> Blocks;
    CUDA_TIDY_FIELDS(Target, Blocks)
  };

  std::string Name, MangledName, File;
  unsigned Line = 0;
  int64_t StaticShared = 0, LocalBytes = 0, ParameterBytes = 0;
  /// The largest that a launch in sight asks for, if all of them are known.
  std::optional<int64_t> DynamicShared, BlockThreads;
  /// What `__launch_bounds__` allows. Occupancy assumes it if no launch tells.
  std::optional<int64_t> MaxBlockThreads;
  std::vector<Occupancy> Targets;

  CUDA_TIDY_FIELDS(Name, MangledName, File, Line, StaticShared, LocalBytes,
                   ParameterBytes, DynamicShared, BlockThreads, MaxBlockThreads,
                   Targets)
};

std::vector<KernelResources> kernelResources(Unit &TU);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_HOST_RESOURCES_H
