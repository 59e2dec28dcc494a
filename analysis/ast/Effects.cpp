//===--- Effects.cpp - Whether code does more than compute ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Effects.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

static constexpr unsigned MaxCallDepth = 6;

/// A library function is judged by its signature.
static bool isPureLibraryCall(const FunctionDecl *Function) {
  const StringRef Name = nameOf(Function), Namespace = outerNamespace(Function);
  if (Name.starts_with("__fetch_builtin") || Name == "__ldg")
    return true;
  const bool Collective =
      Name.contains("sync") || Name.contains("shfl") || Name == "__ballot" ||
      Name == "__any" || Name == "__all" || Name == "__activemask" ||
      Namespace == "cub" || Namespace == "cooperative_groups";
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return !Collective &&
         (!Method || Method->isConst() || Method->isStatic() ||
          isa<CXXConstructorDecl>(Method)) &&
         (!Function->getReturnType()->isVoidType() ||
          isa<CXXConstructorDecl>(Function)) &&
         llvm::none_of(Function->parameters(), [](const ParmVarDecl *P) {
           return P->getType()->isPointerType() ||
                  (P->getType()->isLValueReferenceType() &&
                   !P->getType()->getPointeeType().isConstQualified());
         });
}

static bool isPure(Unit &TU, const Stmt *S, unsigned Depth) {
  return Depth <= MaxCallDepth && !anyStmt(S, [&](const Stmt *Part) {
           if (const Expr *Target = assignedBy(Part)) {
             // A callee's own variables die with it.
             const VarDecl *Var =
                 isa<DeclRefExpr>(Target) ? variableOf(Target) : nullptr;
             return !Depth || !Var || !Var->hasLocalStorage() ||
                    Var->getType()->isReferenceType();
           }
           if (!isa<CallExpr, CXXConstructExpr>(Part))
             return isa<AsmStmt, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr>(Part);
           const FunctionDecl *Callee =
               isa<CallExpr>(Part)
                   ? calleeOf(cast<CallExpr>(Part))
                   : cast<CXXConstructExpr>(Part)->getConstructor();
           if (!Callee || isLibrary(Callee))
             return !Callee || !isPureLibraryCall(Callee);
           if (isa<CXXConstructExpr>(Part) && Callee->isTrivial())
             return false;
           const Body *Code = TU.bodyOf(Callee);
           return !Code || Callee->isDefaulted() ||
                  !isPure(TU, Code->Function->getBody(), Depth + 1);
         });
}

bool isPure(Unit &TU, const Stmt *S) { return isPure(TU, S, 0); }

} // namespace clang::tidy::cuda
