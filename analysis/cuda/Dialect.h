//===--- Dialect.h - What the driver tells the analyses ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_CUDA_DIALECT_H
#define CUDA_TIDY_ANALYSIS_CUDA_DIALECT_H

#include "llvm/ADT/StringRef.h"

namespace clang::tidy::cuda {

/// A macro whose value is a string literal listing the code that the build
/// embeds, as in "sm_75,sm_90a,compute_90". Clang parses for one target, so it
/// cannot know the rest. An item "default" says that no flag chose them,
/// and "native" that the machine which builds adds its own.
inline constexpr llvm::StringLiteral TargetsMacro = "__CUDA_TIDY_TARGETS__";

/// The `annotate` attribute of a `__shared__` variable that Clang would reject.
inline constexpr llvm::StringLiteral SharedAnnotation = "cuda-tidy-shared";

/// The `annotate` attribute of a `__managed__` variable, which Clang ignores.
inline constexpr llvm::StringLiteral ManagedAnnotation = "cuda-tidy-managed";

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_CUDA_DIALECT_H
