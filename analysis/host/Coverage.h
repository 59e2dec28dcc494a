//===--- Coverage.h - How far each function was followed --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_HOST_COVERAGE_H
#define CUDA_TIDY_ANALYSIS_HOST_COVERAGE_H

#include "analysis/ast/Unit.h"
#include "support/Fields.h"

namespace clang::tidy::cuda {

/// One kernel as written, or a host function that was cut short, as plain data.
struct Coverage {
  /// Where several runs meet one function, the greatest stands.
  enum class Extent : uint8_t {
    /// A template that nothing instantiates, so it was not followed.
    Uninstantiated,
    /// It was judged with a guessed launch, and so without its buffers' bounds.
    Unlaunched,
    /// Each trial trapped, as device code may in a parse of the host's side.
    Refused,
    Full,
    CutShort
  };
  std::string Name, File;
  unsigned Line = 0;
  bool IsKernel = false;
  Extent Reached = Extent::Full;
  std::string Reason;
  CUDA_TIDY_FIELDS(Name, File, Line, IsKernel, Reached, Reason)
};

/// Empty if no check asked for the functions to be followed.
std::vector<Coverage> coverageOf(Unit &TU);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_HOST_COVERAGE_H
