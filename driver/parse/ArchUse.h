//===--- ArchUse.h - Which passes a file needs ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_ARCHUSE_H
#define CUDA_TIDY_DRIVER_PARSE_ARCHUSE_H

#include "driver/nvcc/Targets.h"
#include "clang/Lex/PPCallbacks.h"
#include <set>

namespace clang::tidy::cuda::driver {
/// How the user's code depends on `__CUDA_ARCH__`, as far as one pass saw.
struct ArchUse {
  bool Tested = false; ///< The host's and the device's code may differ.
  bool Opaque = false; ///< Any two architectures may differ.
  /// The numbers that the architecture may have been compared with.
  std::set<unsigned> Bounds;
  /// Macros whose definition depends on the architecture.
  std::set<std::string, std::less<>> Derived;
  CUDA_TIDY_FIELDS(Tested, Opaque, Bounds, Derived)

  /// Whether a pass for \p Other would see what this one, for \p Parsed, saw.
  bool covers(Target Parsed, Target Other) const;
};

/// Callbacks that add to \p Use.
std::unique_ptr<PPCallbacks> watchArchUse(Preprocessor &PP, ArchUse &Use);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_ARCHUSE_H
