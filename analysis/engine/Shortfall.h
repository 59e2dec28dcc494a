//===--- Shortfall.h - Where the machine gives up ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ENGINE_SHORTFALL_H
#define CUDA_TIDY_ANALYSIS_ENGINE_SHORTFALL_H

#include "analysis/ast/Body.h"

namespace clang::tidy::cuda {

/// Why some of a function was not followed.
enum class Shortfall : uint8_t {
  CompileError,
  WildGoto,
  Nesting,
  Steps,
  CallDepth,
  Statement,
  Trap,
};

/// As the end of a sentence about the function.
StringRef describe(Shortfall Why);

/// What keeps the machine from entering \p Code at all, if anything.
std::optional<Shortfall> obstacleIn(const Body &Code);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ENGINE_SHORTFALL_H
