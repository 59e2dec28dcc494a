//===--- Convergence.cpp - Code that a whole block reaches ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Convergence.h"
#include "analysis/ast/Effects.h"
#include "analysis/ast/Storage.h"

namespace clang::tidy::cuda {

static constexpr unsigned MaxCallDepth = 6;

static bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

/// What decides whether, or how often, the parts of \p S run.
static const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(S))
    return Range->getRangeInit();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(S))
    return Choice->getCond();
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  return Binary && Binary->isLogicalOp() ? Binary->getLHS() : nullptr;
}

bool Convergence::varies(const Facts &Known, const Stmt *S, unsigned Depth) {
  return Depth > MaxCallDepth || anyStmt(S, [&](const Stmt *Part) {
           if (builtinAxis(Part).first == "threadIdx")
             return true;
           if (const auto *Ref = dyn_cast<DeclRefExpr>(Part))
             return nameOf(Ref->getDecl()) == "threadIdx" ||
                    Known.Varying.contains(Ref->getDecl());
           const auto *Call = dyn_cast<CallExpr>(Part);
           if (!Call)
             return isa<CXXThisExpr, AsmStmt>(Part);
           const Body *Callee = TU.userBodyOf(calleeOf(Call));
           return !isPure(TU, Call) ||
                  (Callee &&
                   varies(Known, Callee->Function->getBody(), Depth + 1));
         });
}

bool Convergence::diverges(const Body &In, const Facts &Known, const Stmt *S) {
  const SourceManager &SM = TU.Context.getSourceManager();
  auto Within = [&](const Stmt *Inner, const Stmt *Outer) {
    while (Inner && Inner != Outer)
      Inner = In.parent(Inner);
    return Inner != nullptr;
  };
  // An exit splits the threads for the rest of what it leaves.
  for (const Stmt *Exit : Known.Exits)
    for (const Stmt *Outer = Exit; Outer; Outer = In.parent(Outer)) {
      const bool IsLeft = isa<ReturnStmt>(Exit)
                              ? !In.parent(Outer)
                              : isLoop(Outer) || (isa<BreakStmt>(Exit) &&
                                                  isa<SwitchStmt>(Outer));
      if (Exit != S && (IsLeft || isLoop(Outer)) && Within(S, Outer) &&
          ((isLoop(Outer) && !isa<ContinueStmt>(Exit)) ||
           SM.isBeforeInTranslationUnit(Exit->getBeginLoc(), S->getBeginLoc())))
        return true;
      if (IsLeft)
        break;
    }
  for (const Stmt *Outer = In.parent(S); Outer; Outer = In.parent(Outer))
    if (varies(Known, conditionOf(Outer)))
      return true;
  return false;
}

const Convergence::Facts &Convergence::factsOf(const Body &In, unsigned Depth) {
  const auto [Entry, IsNew] = Functions.try_emplace(&In);
  Facts &Known = Entry->second;
  if (!IsNew)
    return Known;
  if (!isKernel(In.Function))
    for (const ParmVarDecl *Parameter : In.Function->parameters())
      if (llvm::any_of(TU.callsTo(In.Function), [&](const Site &Caller) {
            const auto *Call = dyn_cast<CallExpr>(Caller.At);
            const unsigned Index = Parameter->getFunctionScopeIndex();
            return !Call || isa<CXXOperatorCallExpr>(Call) ||
                   Index >= Call->getNumArgs() || Depth > MaxCallDepth ||
                   varies(factsOf(*Caller.In, Depth + 1), Call->getArg(Index));
          }))
        Known.Varying.insert(Parameter);

  auto Visit = [&](const Stmt *S) {
    if (isa<ReturnStmt, BreakStmt, ContinueStmt>(S) && diverges(In, Known, S))
      Known.Exits.insert(S);
    const VarDecl *Var =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    if (!Var || !Var->hasLocalStorage() || Known.Varying.contains(Var))
      return;
    const Stmt *User = In.user(S);
    // A variable that is handed on by address may come back as anything.
    if (cast<Expr>(S)->getType()->isScalarType() && User &&
                assignedBy(User) == S
            ? varies(Known, User) || diverges(In, Known, User)
            : !isOnlyRead(In, cast<Expr>(S)))
      Known.Varying.insert(Var);
  };
  for (size_t Count = -1;
       std::exchange(Count, Known.Varying.size() + Known.Exits.size()) !=
       Known.Varying.size() + Known.Exits.size();) {
    for (const VarDecl *Var : In.Locals)
      if (varies(Known, Var->getInit()))
        Known.Varying.insert(Var);
    forEachStmt(In.Function->getBody(), Visit);
  }
  return Known;
}

bool Convergence::isReachedByAll(const Body &In, const Stmt *S,
                                 unsigned Depth) {
  if (Depth > MaxCallDepth || In.HasGoto || !In.isSound() ||
      diverges(In, factsOf(In, 0), S))
    return false;
  return isKernel(In.Function) ||
         llvm::all_of(TU.callsTo(In.Function), [&](const Site &Caller) {
           return isReachedByAll(*Caller.In, Caller.At, Depth + 1);
         });
}

} // namespace clang::tidy::cuda
