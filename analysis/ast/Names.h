//===--- Names.h - What a name means at a place -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_NAMES_H
#define CUDA_TIDY_ANALYSIS_AST_NAMES_H

#include "analysis/ast/Unit.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

/// Looks names up after the parse, for text that a fix puts in a new place.
class Names {
public:
  explicit Names(Unit &TU) : TU(TU) {}

  struct Place {
    const DeclContext *Scope;
    SourceLocation Loc;
  };
  using Decls = SmallVector<const NamedDecl *, 2>;

  /// What \p Path, such as `n`, `util::check` or `::std`, finds at \p At.
  /// Argument-dependent lookup is left out.
  Decls lookup(Place At, StringRef Path);
  /// The macro that \p Name is at \p Loc, or null.
  const MacroInfo *macroAt(SourceLocation Loc, StringRef Name) const;
  /// Whether \p Text, written in \p Scope, would mean the same at \p To.
  bool meansTheSame(SourceRange Text, const DeclContext *Scope, Place To);

private:
  struct Local {
    const NamedDecl *Declared;
    SourceLocation ScopeEnd;
  };
  /// A function's using-directives are under the empty name.
  const llvm::StringMap<SmallVector<Local, 1>> &localsOf(const Body &Code);
  void findLocal(const FunctionDecl *Function, SourceLocation Loc,
                 StringRef Name, Decls &Found);
  void findMember(const DeclContext *Scope, SourceLocation Loc, StringRef Name,
                  Decls &Found, unsigned Depth = 0);
  bool isBefore(SourceLocation A, SourceLocation B) const;
  bool agree(ArrayRef<Token> Words, Place From, Place To, unsigned Depth);

  Unit &TU;
  std::map<const Body *, llvm::StringMap<SmallVector<Local, 1>>> Locals;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_NAMES_H
