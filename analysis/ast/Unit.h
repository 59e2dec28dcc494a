//===--- Unit.h - The facts of one translation unit -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_UNIT_H
#define CUDA_TIDY_ANALYSIS_AST_UNIT_H

#include "analysis/ast/Body.h"
#include "analysis/cuda/Architectures.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace clang::tidy::cuda {

/// A place in the user's code.
struct Site {
  const Body *In;
  const Expr *At;
};

/// Instantiates a library function that the parse left without a body.
using BodyLoader = std::function<void(const FunctionDecl *)>;

/// The user's code in one translation unit, and the cache of facts about it.
class Unit {
public:
  /// \p Decls are top-level declarations, or the translation unit itself.
  Unit(ASTContext &Context, Preprocessor &PP, ArrayRef<Decl *> Decls,
       BodyLoader Load = {});

  ASTContext &Context;
  Preprocessor &PP;
  const Build Compiled;

  /// The user's functions: plain ones, instantiations, lambdas, and those of
  /// the main file's templates that nothing instantiates.
  ArrayRef<const Body *> functions() const { return Functions; }

  ArrayRef<const VarDecl *> globals() const { return Globals; }

  bool hasMain() const { return HasMain; }
  /// The index of any function whose definition is in sight, or null.
  const Body *bodyOf(const FunctionDecl *Function);
  /// As bodyOf, but null for library code.
  const Body *userBodyOf(const FunctionDecl *Function);
  ArrayRef<Site> callsTo(const FunctionDecl *Function) const;
  /// Every mention of a function, a global or a pointer field.
  ArrayRef<Site> referencesTo(const ValueDecl *D) const;

  /// The analysis \p Fact, computed on first use as `Fact(Unit &)`.
  template <typename Fact> Fact &get() {
    std::shared_ptr<void> &Slot = Facts[keyOf<Fact>()];
    if (!Slot)
      Slot = std::make_shared<Fact>(*this);
    return *static_cast<Fact *>(Slot.get());
  }
  /// Whether \p Fact has been asked for.
  template <typename Fact> bool has() const {
    return Facts.contains(keyOf<Fact>());
  }

private:
  template <typename Fact> static const char *keyOf() {
    static char Key;
    return &Key;
  }
  void collect(const Decl *D);
  void collectFunction(const FunctionDecl *Function);
  bool inMainFile(const Decl *D) const;

  BodyLoader Load;
  std::vector<const Body *> Functions;
  std::vector<const VarDecl *> Globals;
  std::vector<const FunctionDecl *> Patterns;
  llvm::DenseSet<const Decl *> Seen, Instantiated;
  llvm::DenseMap<const FunctionDecl *, std::unique_ptr<Body>> Bodies;
  llvm::DenseMap<const Decl *, SmallVector<Site, 1>> Calls, References;
  std::map<const char *, std::shared_ptr<void>> Facts;
  bool HasMain = false;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_UNIT_H
