//===--- Shortfall.cpp - Where the machine gives up -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Shortfall.h"

namespace clang::tidy::cuda {

StringRef describe(Shortfall Why) {
  switch (Why) {
  case Shortfall::CompileError:
    return "a compile error took statements out of it";
  case Shortfall::WildGoto:
    return "it has a computed goto, or one back into an inner block or a "
           "switch";
  case Shortfall::Nesting:
    return "it is nested too deeply";
  case Shortfall::Steps:
    return "it takes more steps than the limit";
  case Shortfall::CallDepth:
    return "it recurses, or its calls go too deep";
  case Shortfall::Statement:
    return "it has a kind of statement that is not followed";
  case Shortfall::Trap:
    return "the sizes that were tried fail one of its assertions";
  }
  llvm_unreachable("all reasons are handled");
}

std::optional<Shortfall> obstacleIn(const Body &Code) {
  if (Code.HasGaps)
    return Shortfall::CompileError;
  if (Code.TooDeep)
    return Shortfall::Nesting;
  return Code.HasWildGoto ? std::optional(Shortfall::WildGoto) : std::nullopt;
}

} // namespace clang::tidy::cuda
