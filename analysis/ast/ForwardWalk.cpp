//===--- ForwardWalk.cpp - What can run after a statement -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/ForwardWalk.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang::tidy::cuda {

bool walkForward(Body::Point Start,
                 llvm::function_ref<Walk(const CFGStmt &)> Visit,
                 llvm::function_ref<Walk(const CFGBlock &)> AtEnd) {
  SmallVector<Body::Point, 8> Work{{Start.Block, Start.Index + 1}};
  llvm::SmallPtrSet<const CFGBlock *, 8> Seen;
  while (!Work.empty()) {
    const auto [Block, From] = Work.pop_back_val();
    Walk Goes = Walk::On;
    for (unsigned I = From; I < Block->size() && Goes == Walk::On; ++I)
      if (const auto Element = (*Block)[I].getAs<CFGStmt>())
        Goes = Visit(*Element);
    if (Goes == Walk::On && AtEnd)
      Goes = AtEnd(*Block);
    if (Goes == Walk::Stop)
      return false;
    if (Goes == Walk::On)
      for (const CFGBlock *Next : Block->succs())
        if (Next && Seen.insert(Next).second)
          Work.push_back({Next, 0});
  }
  return true;
}

} // namespace clang::tidy::cuda
