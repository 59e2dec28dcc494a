//===--- Tape.h - Terms laid out for evaluation -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_TAPE_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_TAPE_H

#include "analysis/symbolic/Term.h"
#include <vector>

namespace clang::tidy::cuda {

/// The nodes of some terms, each once and after its operands, so that their
/// values fit in an array.
class Tape {
public:
  struct Entry {
    Term Formula;
    std::array<unsigned, 3> Operands{};
  };

  /// The position of \p T, which is added if need be.
  unsigned add(const Term &T);
  std::optional<unsigned> find(const Term &T) const {
    const auto Found = Positions.find(T.node());
    return Found == Positions.end() ? std::nullopt
                                    : std::optional(Found->second);
  }
  unsigned size() const { return Entries.size(); }
  const Entry &operator[](unsigned Index) const { return Entries[Index]; }

private:
  std::vector<Entry> Entries;
  llvm::DenseMap<const Node *, unsigned> Positions;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_TAPE_H
