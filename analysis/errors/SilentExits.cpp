//===--- SilentExits.cpp - Failures that go unexplained -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/SilentExits.h"
#include "analysis/errors/LastError.h"
#include "analysis/errors/Status.h"

namespace clang::tidy::cuda {

/// The statement with which \p Branch always ends the program, if any.
static const Stmt *exitIn(const Body &In, const Stmt *Branch) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch)) {
    for (const Stmt *Child : Block->body())
      if (const Stmt *Exit = exitIn(In, Child))
        return Exit;
    return nullptr;
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(Branch);
  const bool Exits =
      Call ? hasRole(calleeOf(Call), Role::Exit)
           : isa_and_nonnull<ReturnStmt>(Branch) && In.Function->isMain();
  return Exits ? Branch : nullptr;
}

/// What runs when the test finds a failure: a branch, or all that follows an
/// early return on success.
static SmallVector<const Stmt *, 4>
failurePath(const Body &In, const IfStmt *If, const StatusTest &Test) {
  if (const Stmt *Branch = Test.FailsIfTrue ? If->getThen() : If->getElse())
    return {Branch};
  const auto *Block = dyn_cast_or_null<CompoundStmt>(In.parent(If));
  if (!Block || !isa<ReturnStmt>(If->getThen()))
    return {};
  return {std::next(llvm::find(Block->body(), If)), Block->body_end()};
}

static bool isGivenStatus(const ASTContext &Context, const CallExpr *Call) {
  return llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
    return statusKind(Argument->IgnoreParenCasts()->getType()) &&
           !constantOf(Context, Argument);
  });
}

/// An NVRTC program's log says more than its status.
static bool mayShowLog(const CallExpr *Call) {
  return llvm::any_of(Call->arguments(), [](const Expr *Argument) {
    return nameOf(Argument->getType()->getPointeeCXXRecordDecl()) ==
           "_nvrtcProgram";
  });
}

std::vector<SilentExit> silentExits(Unit &TU) {
  std::vector<SilentExit> Exits;
  for (const Body *Code : TU.functions()) {
    // A status from the user's own wrapper may have been printed there.
    const bool CallsWrapper =
        llvm::any_of(Code->Calls, [&](const Body::Call &C) {
          return C.Callee && statusKind(C.Callee->getReturnType()) &&
                 !isLibrary(C.Callee);
        });
    for (const IfStmt *If : Code->Branches) {
      const auto Test = asStatusTest(TU.Context, If->getCond());
      const SmallVector<const Stmt *, 4> Failure =
          Test ? failurePath(*Code, If, *Test) : SmallVector<const Stmt *, 4>();
      const Stmt *Exit = nullptr;
      for (const Stmt *Step : llvm::reverse(Failure))
        if (const Stmt *Ends = exitIn(*Code, Step))
          Exit = Ends;
      if (!Exit || !Code->isSound())
        continue;
      const Expr *Subject =
          assignedBy(Test->Subject) ? assignedBy(Test->Subject) : Test->Subject;
      const ValueDecl *Held = storageOf(Subject);
      // Whoever filled in a member may have printed it.
      if (isa_and_nonnull<FieldDecl>(Held))
        continue;
      // A checker that is handed the status has had its say already.
      if (const auto *Call = dyn_cast<CallExpr>(Subject);
          !Held && (!Call || !calleeOf(Call) || !isLibrary(calleeOf(Call)) ||
                    isGivenStatus(TU.Context, Call)))
        continue;
      auto Describes = [&](const Stmt *S) {
        const auto *Call = dyn_cast<CallExpr>(S);
        const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
        // A macro that names its argument twice prints the status of a second
        // call.
        return Call &&
               (hasRole(Callee, Role::DescribeError) || mayShowLog(Call) ||
                (!Held && !hasRole(Callee, Role::Exit) &&
                 isGivenStatus(TU.Context, Call)) ||
                TU.get<LastErrors>().reads(Callee));
      };
      const bool Explains = llvm::any_of(
          Failure, [&](const Stmt *Step) { return anyStmt(Step, Describes); });
      // So may any other use of the variable that is more than a test.
      const bool UsedElsewhere =
          Held && llvm::any_of(Code->usesOf(Held), [&](const Expr *Use) {
            const Stmt *User = Code->user(Use);
            const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
            if (Use == Subject || isa_and_nonnull<IfStmt>(User) ||
                (Binary && (assignedBy(Binary) == Use ||
                            asStatusTest(TU.Context, Binary))))
              return false;
            return !TU.Context.getSourceManager().isBeforeInTranslationUnit(
                Failure.back()->getEndLoc(), Use->getBeginLoc());
          });
      if (!Explains && !UsedElsewhere && !(Held && CallsWrapper))
        Exits.push_back(
            {Code, If, Subject, Exit, statusKind(Test->Subject->getType())});
    }
  }
  return Exits;
}

} // namespace clang::tidy::cuda
