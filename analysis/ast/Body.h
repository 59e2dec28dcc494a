//===--- Body.h - An index of one function's body ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_BODY_H
#define CUDA_TIDY_ANALYSIS_AST_BODY_H

#include "analysis/ast/Syntax.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace clang::tidy::cuda {

/// What one walk over a function finds. A lambda is a function of its own.
class Body {
public:
  explicit Body(const FunctionDecl *Definition);

  /// A call or a construction. It is not live in a constant-false branch.
  struct Call {
    const Expr *Site;
    const FunctionDecl *Callee;
    bool Live;
  };
  struct Reference {
    const Expr *Site; ///< A DeclRefExpr or a MemberExpr.
    const ValueDecl *To;
    bool Live;
  };
  /// A statement's position in the CFG.
  struct Point {
    const CFGBlock *Block;
    unsigned Index;
  };

  const FunctionDecl *Function;
  std::vector<Call> Calls;
  std::vector<Reference> References;
  std::vector<const VarDecl *> Locals;
  std::vector<const LambdaExpr *> Lambdas;
  std::vector<const CXXRecordDecl *> Classes;
  std::vector<const IfStmt *> Branches;
  std::vector<const ReturnStmt *> Returns;
  std::vector<const AttributedStmt *> Hinted;
  std::vector<const OverloadExpr *> Unresolved;
  /// The text of statements that a macro reduced to nothing.
  std::vector<SourceRange> EmptyMacros;
  unsigned Size = 0;
  /// For a label that a later `goto` in its block returns to, the last
  /// statement of that block with one.
  llvm::SmallDenseMap<const LabelStmt *, const Stmt *, 1> GotoLoops;
  bool HasGoto = false, Throws = false;
  /// It has a computed `goto`, or one that goes back into an inner block.
  bool HasWildGoto = false;
  /// Some expression failed to compile.
  bool HasErrors = false;
  /// Clang dropped code that failed to compile, so absence proves nothing.
  bool HasGaps = false;
  /// Nested too deeply for a recursive walk.
  bool TooDeep = false;

  bool isSound() const { return !HasErrors && !HasGaps && !TooDeep; }
  StringRef text() const;
  /// Whether the text mentions `__CUDA_ARCH__`.
  bool testsArch() const;
  /// Whether it does, and this parse is of the other side.
  bool isOtherSideOf(bool Device) const;
  /// Whether OpenACC or OpenMP may run a part of it on the device.
  bool offloads() const;
  const Stmt *parent(const Stmt *S) const;
  /// The nearest parent that is not a parenthesis or something implicit.
  const Stmt *user(const Stmt *S) const;
  /// Whether the value of \p E is thrown away because it is a whole statement.
  bool isStatement(const Stmt *S) const;
  SmallVector<const Expr *, 4> usesOf(const ValueDecl *D) const;
  const DeclStmt *declarationOf(const VarDecl *Var) const {
    return Declarations.lookup(Var);
  }
  /// Null if Clang cannot build one.
  const CFG *graph() const;
  std::optional<Point> pointOf(const Stmt *S) const;

private:
  void walk(const Stmt *S, bool Live, unsigned Depth);
  void findGotoLoop(const GotoStmt *Goto);
  void record(const Stmt *S, bool Live);

  std::vector<const GotoStmt *> BackwardGotos;
  llvm::DenseMap<const VarDecl *, const DeclStmt *> Declarations;
  mutable std::optional<bool> TestsArch, Offloads;
  mutable std::unique_ptr<ParentMap> Parents;
  mutable std::optional<std::unique_ptr<CFG>> Graph;
  mutable llvm::DenseMap<const Stmt *, Point> Points;
  mutable llvm::DenseMap<const ValueDecl *, SmallVector<const Expr *, 4>> Uses;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_BODY_H
