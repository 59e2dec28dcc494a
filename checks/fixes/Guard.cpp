//===--- Guard.cpp - Keeping threads inside a buffer ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/Guard.h"
#include "analysis/ast/Effects.h"
#include "analysis/ast/Names.h"
#include "analysis/ast/Storage.h"
#include "analysis/host/Pointers.h"

namespace clang::tidy::cuda {

/// Whether the lvalue or address \p E lies in a buffer that the kernel was
/// given.
static bool isInParameterBuffer(const Expr *E) {
  for (bool IsIndirect = false;;) {
    E = E->IgnoreParenImpCasts();
    IsIndirect |= E->getType()->isPointerType();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      E = Member->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else if (const auto *Sum = dyn_cast<BinaryOperator>(E))
      E = Sum->getLHS();
    else
      return IsIndirect && isa_and_nonnull<ParmVarDecl>(variableOf(E));
  }
}

/// Whether all that \p S does is to store into a parameter's buffer.
static bool onlyStores(Unit &TU, const Expr *S) {
  S = S->IgnoreImplicit();
  SmallVector<const Stmt *, 4> Operands(S->children());
  const Expr *Target = assignedBy(S);
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = calleeOf(Call);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    if (Callee && Call->getNumArgs() &&
        (isLibrary(Callee) || Callee->isTrivial()) &&
        (Operator ? Operator->isAssignmentOp()
                  : intrinsicOf(nameOf(Callee)) == Intrinsic::Atomic))
      Target = Call->getArg(0);
  }
  return Target &&
         (!isa<DeclRefExpr>(Target->IgnoreParenImpCasts()) ||
          isa<CallExpr>(S)) &&
         isInParameterBuffer(Target) &&
         llvm::all_of(Operands,
                      [&](const Stmt *Part) { return isPure(TU, Part); });
}

/// The variables and macros that \p S is computed from.
static void collectSources(const ASTContext &Context, const Stmt *S,
                           llvm::DenseSet<SourceLocation> &Sources) {
  forEachStmt(S, [&](const Stmt *Part) {
    const VarDecl *Var =
        isa<DeclRefExpr>(Part) ? variableOf(cast<Expr>(Part)) : nullptr;
    if (isa<IntegerLiteral>(Part))
      Sources.insert(
          Context.getSourceManager().getSpellingLoc(Part->getBeginLoc()));
    else if (Var && Sources.insert(Var->getLocation()).second)
      collectSources(Context, Var->getInit(), Sources);
  });
}

/// Whether the parameter that holds the buffer's length does so by design: the
/// kernel only compares with it, or the host makes both from one number.
static bool isCountByDesign(Unit &TU, const Body &Kernel,
                            const OutOfBounds &Overrun) {
  const auto Uses = Kernel.usesOf(Overrun.Count);
  if (!llvm::all_of(Uses,
                    [&](const Expr *Use) { return isOnlyRead(Kernel, Use); }))
    return false;
  if (llvm::all_of(Uses, [&](const Expr *Use) {
        const auto *Test = dyn_cast_or_null<BinaryOperator>(Kernel.user(Use));
        return Test && Test->isComparisonOp();
      }))
    return true;
  const Launch &L = *Overrun.When.Launched;
  const unsigned Position = Overrun.Count->getFunctionScopeIndex();
  llvm::DenseSet<SourceLocation> OfCount, OfSize;
  auto CollectCalls = [&](const Trail *Via, auto &Sources) {
    for (; Via; Via = Via->Outer)
      collectSources(TU.Context, Via->Call, Sources);
  };
  if (Position < L.Arguments.size())
    collectSources(TU.Context, L.Arguments[Position].Written, OfCount);
  CollectCalls(L.Where.Via, OfCount);
  collectSources(TU.Context, Overrun.Allocation->Origin.At, OfSize);
  CollectCalls(Overrun.Allocation->Origin.Via, OfSize);
  return llvm::any_of(OfCount,
                      [&](SourceLocation Loc) { return OfSize.contains(Loc); });
}

void suggestGuard(Unit &TU, const OutOfBounds &Overrun, Finding &F) {
  Edits Fix(TU.Context);
  if (const BinaryOperator *Guard = Overrun.Guard) {
    const BinaryOperatorKind Kind = Guard->getOpcode();
    const StringRef Right = Kind == BO_GT   ? ">="
                            : Kind == BO_LT ? "<="
                            : Kind == BO_LE ? "<"
                                            : ">";
    Fix.replace(SourceRange(Guard->getOperatorLoc()), Right);
    F.note(Guard->getOperatorLoc(), "this guard is off by one")
        .suggest(say("compare with '{0}'", Right), Fix);
    return;
  }
  // Guard a plain `a[i] = ...;` of the kernel itself, with a bound it can name.
  const Body &Kernel = *TU.bodyOf(Overrun.When.Kernel);
  const auto *Subscript =
      dyn_cast<ArraySubscriptExpr>(Overrun.Access.At->IgnoreParens());
  const Stmt *Statement = Subscript;
  while (isa_and_nonnull<Expr>(Statement) && !Kernel.isStatement(Statement))
    Statement = Kernel.parent(Statement);
  if (Overrun.BeforeStart || Overrun.Access.Via ||
      !isa_and_nonnull<Expr>(Statement) ||
      !isa<CompoundStmt>(Kernel.user(Statement)) ||
      isa<ArraySubscriptExpr>(Subscript->getBase()->IgnoreParenImpCasts()) ||
      !Overrun.Allocation || !onlyStores(TU, cast<Expr>(Statement)))
    return;
  // The guard would also turn away threads that this access is not made by.
  for (const Stmt *S = Subscript; S != Statement; S = Kernel.parent(S))
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        isa<AbstractConditionalOperator>(S) ||
        (Binary && Binary->isLogicalOp()))
      return;
  if (Overrun.Count &&
      (!isCountByDesign(TU, Kernel, Overrun) ||
       !llvm::is_contained(
           TU.get<Names>().lookup({Kernel.Function, Statement->getBeginLoc()},
                                  nameOf(Overrun.Count)),
           Overrun.Count)))
    return;
  const bool OneLaunch =
      llvm::count_if(TU.get<Pointers>().Launches, [&](const Launch &L) {
        return L.Kernel && patternOf(L.Kernel) == patternOf(Kernel.Function) &&
               L.Where.At != Overrun.When.Launched->Where.At;
      }) == 0;
  const Expr *Base = Subscript->getBase()->IgnoreParenImpCasts();
  const VarDecl *Buffer =
      variableOf(operandOf(Base, UO_Deref) ? operandOf(Base, UO_Deref) : Base);
  // The bound counts from where the parameter pointed at first.
  if ((!Overrun.Count && (!OneLaunch || !Overrun.When.Values.empty())) ||
      !isa_and_nonnull<ParmVarDecl>(Buffer) ||
      !llvm::all_of(Kernel.usesOf(Buffer),
                    [&](const Expr *Use) { return isOnlyRead(Kernel, Use); }))
    return;
  const std::string Bound =
      Overrun.Count ? Overrun.Count->getNameAsString()
                    : std::to_string(*Overrun.Extent / Overrun.ElementSize);
  const auto *Sum =
      dyn_cast<BinaryOperator>(Subscript->getIdx()->IgnoreImplicit());
  Fix.insertBefore(Statement, say("if ({0} < {1}) ",
                                  Sum && Sum->isAdditiveOp()
                                      ? Fix.text(Sum)
                                      : Fix.operand(Subscript->getIdx()),
                                  Bound));
  F.suggest("guard the access", Fix);
}

} // namespace clang::tidy::cuda
