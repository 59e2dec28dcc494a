//===--- Answers.cpp - Failures that the code expects ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Answers.h"
#include "analysis/ast/ForwardWalk.h"
#include "analysis/cuda/Api.h"

namespace clang::tidy::cuda {

bool failsHarmlessly(const FunctionDecl *Function) {
  return apiName(Function).ends_with("ablePeerAccess");
}

/// Whether \p Function asks what the machine has, so that to fail means "none".
static bool isProbe(const FunctionDecl *Function) {
  return llvm::is_contained({"cudaGetDeviceCount", "cuDeviceGetCount",
                             "cudaDeviceCanAccessPeer",
                             "cuDeviceCanAccessPeer"},
                            apiName(Function));
}

/// The next call that runs after \p At, if no branch comes first.
static const CallExpr *nextCall(Body::Point At) {
  for (unsigned I = At.Index + 1; I < At.Block->size(); ++I)
    if (const auto Element = (*At.Block)[I].getAs<CFGStmt>())
      if (const auto *Next = dyn_cast<CallExpr>(Element->getStmt()))
        return Next;
  return nullptr;
}

static bool clearsLastError(const Body &In, const CallExpr *Call) {
  return Call && apiName(calleeOf(Call)) == "cudaGetLastError" &&
         (In.isStatement(Call) ||
          (isa_and_nonnull<ExplicitCastExpr>(In.user(Call)) &&
           In.isStatement(In.user(Call))));
}

/// Whether \p E is what the pointer \p Address points to.
static bool isPointee(const ASTContext &Context, const Expr *E,
                      const Expr *Address) {
  auto Shape = [&](const Expr *Part) {
    llvm::FoldingSetNodeID ID;
    Part->IgnoreParenCasts()->Profile(ID, Context, /*Canonical=*/true);
    return ID;
  };
  if (const Expr *Named = operandOf(Address, UO_AddrOf))
    return Shape(E) == Shape(Named);
  const Expr *Pointer = operandOf(E, UO_Deref);
  return Pointer && Shape(Pointer) == Shape(Address);
}

/// Whether \p Use only asks if its variable is zero, or else \p Unset.
static bool isTest(const Body &In, const Expr *Use,
                   std::optional<int64_t> Unset, bool AnyConstant) {
  ASTContext &Context = In.Function->getASTContext();
  const Stmt *User = In.user(Use);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User)) {
    const Expr *Other = Binary->getLHS()->IgnoreParenImpCasts() == Use
                            ? Binary->getRHS()
                            : Binary->getLHS();
    const auto Constant = constantOf(Context, Other);
    return Binary->isLogicalOp() ||
           (Binary->isComparisonOp() &&
            ((Constant &&
              (AnyConstant || Constant == 0 || Constant == Unset)) ||
             Other->IgnoreParenCasts()->isNullPointerConstant(
                 Context, Expr::NPC_ValueDependentIsNotNull)));
  }
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User))
    return Choice->getCond()->IgnoreParenImpCasts() == Use;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User))
    return Unary->getOpcode() == UO_LNot;
  return isa_and_nonnull<IfStmt, WhileStmt, ForStmt, DoStmt>(User);
}

/// Whether every path from \p Start tests \p Output before any other use.
static bool isTestedNext(const Body &In, Body::Point Start,
                         const VarDecl *Output,
                         llvm::function_ref<bool(const Expr *)> IsTest) {
  if (llvm::none_of(In.usesOf(Output), IsTest))
    return false;
  bool Tested = false;
  auto Visit = [&](const CFGStmt &Element) {
    const auto *Use = dyn_cast<DeclRefExpr>(Element.getStmt());
    if (!Use || Use->getDecl() != Output)
      return Walk::On;
    Tested = true;
    return IsTest(Use) ? Walk::EndPath : Walk::Stop;
  };
  return walkForward(Start, Visit) && Tested;
}

bool isFailureAnAnswer(const Body &In, const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  const Api *Row = findApi(Callee);
  const bool Allocates =
      Row && (Row->Does == Role::Allocate || Row->Does == Role::AllocateOpaque);
  // When work fails, no output says so, and going on is no answer.
  if (!isLibrary(Callee) || !Call->getNumArgs() ||
      (Row && !Allocates && Row->Does != Role::Register &&
       Row->Does != Role::Unregister))
    return false;
  const auto At = In.pointOf(Call);
  if (!At)
    return false;
  const CallExpr *Next = nextCall(*At);
  if (!Allocates && clearsLastError(In, Next))
    return true;
  // A member or an element is followed no further than the next branch.
  if (Allocates && !Next &&
      anyStmt(At->Block->getLastCondition(), [&](const Stmt *S) {
        const auto *E = dyn_cast<Expr>(S);
        return E && E->isGLValue() && !isa<DeclRefExpr, ParenExpr>(E) &&
               isPointee(Callee->getASTContext(), E, Call->getArg(0)) &&
               isTest(In, E, std::nullopt, /*AnyConstant=*/false);
      }))
    return true;
  const Expr *Named = operandOf(Call->getArg(0), UO_AddrOf);
  const VarDecl *Output =
      isa_and_nonnull<DeclRefExpr>(Named) ? variableOf(Named) : nullptr;
  if (!Output || !Output->getType()->isScalarType())
    return false;
  const bool Probes = isProbe(Callee), IsPreset = Output->hasInit();
  if (Probes && IsPreset)
    return true;
  return (Probes || Allocates || IsPreset) &&
         isTestedNext(In, *At, Output, [&](const Expr *Use) {
           return isTest(In, Use,
                         constantOf(Output->getASTContext(), Output->getInit()),
                         Probes);
         });
}

} // namespace clang::tidy::cuda
