//===--- Directives.h - What other builds of a file see ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_DIRECTIVES_H
#define CUDA_TIDY_ANALYSIS_AST_DIRECTIVES_H

#include "analysis/ast/Unit.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace clang::tidy::cuda {

/// The preprocessor directives of the user's files, in every branch of `#if`.
/// The AST shows one build; a fix must hold in all of them.
class Directives {
public:
  explicit Directives(Unit &TU) : TU(TU) {}

  /// The `#if` branches around a place that a build's flags can turn off.
  /// Include guards and tests of the compiler or the toolkit are left out.
  using Conditions = std::set<std::string>;
  const Conditions &conditionsAt(SourceLocation Loc);

  /// Whether the file of \p Use includes \p Declared in every build that
  /// compiles \p Use, whatever includes that file.
  bool reaches(SourceLocation Use, SourceLocation Declared);

  /// A `#define` or an `#undef`.
  struct Definition {
    StringRef Name;
    unsigned Offset = 0;
    SmallVector<StringRef, 2> Parameters;
    SmallVector<StringRef, 8> Words;
  };
  /// All those of the translation unit, by name.
  const llvm::MapVector<StringRef, SmallVector<const Definition *, 1>> &
  definitions();
  /// Whether another build may give \p Macro another body.
  bool varies(StringRef Macro);
  /// Whether \p Test holds for a definition of \p Macro, or of a macro in one.
  bool anyExpansion(StringRef Macro,
                    llvm::function_ref<bool(const Definition &)> Test);

private:
  struct File {
    /// The conditions from each offset on.
    std::map<unsigned, Conditions> Regions{{0, {}}};
    std::vector<std::pair<unsigned, FileEntryRef>> Includes;
    std::vector<Definition> Definitions;

    const Conditions &at(unsigned Offset) const {
      return std::prev(Regions.upper_bound(Offset))->second;
    }
  };
  /// The files that one includes, and the conditions on the way to each.
  using Reach = llvm::MapVector<const File *, Conditions>;

  const File &scan(OptionalFileEntryRef Entry);
  const File &fileOf(SourceLocation Loc);
  const Reach &reachOf(const File &Start);
  OptionalFileEntryRef findUserHeader(StringRef Written, FileEntryRef From);
  bool isFixed(StringRef Word) const;

  Unit &TU;
  std::map<const FileEntry *, File> Files;
  std::map<const File *, Reach> Reaches;
  std::optional<llvm::MapVector<StringRef, SmallVector<const Definition *, 1>>>
      ByName;
  llvm::DenseSet<StringRef> Varying;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_DIRECTIVES_H
