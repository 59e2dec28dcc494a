//===--- Tape.cpp - Terms laid out for evaluation -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Tape.h"

namespace clang::tidy::cuda {

unsigned Tape::add(const Term &T) {
  Entry Made{T};
  if (const Node *Shared = T.node()) {
    if (const auto Found = Positions.find(Shared); Found != Positions.end())
      return Found->second;
    for (auto [Position, Operand] : llvm::zip(Made.Operands, Shared->Operands))
      if (Operand)
        Position = add(Term::of(Operand));
    Positions[Shared] = size();
  }
  Entries.push_back(Made);
  return size() - 1;
}

} // namespace clang::tidy::cuda
