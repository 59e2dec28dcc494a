//===--- Answers.cpp - Failures that the code expects ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Answers.h"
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

/// Whether the statement after \p Call only reads the last error, to clear it.
static bool isClearedNext(const Body &In, const CallExpr *Call) {
  const auto At = In.pointOf(Call);
  for (unsigned I = At ? At->Index + 1 : 0; At && I < At->Block->size(); ++I)
    if (const auto Element = (*At->Block)[I].getAs<CFGStmt>())
      if (const auto *Next = dyn_cast<CallExpr>(Element->getStmt()))
        return apiName(calleeOf(Next)) == "cudaGetLastError" &&
               (In.isStatement(Next) ||
                (isa_and_nonnull<ExplicitCastExpr>(In.user(Next)) &&
                 In.isStatement(In.user(Next))));
  return false;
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

/// Whether every path from \p Call tests \p Output before any other use.
static bool isTestedNext(const Body &In, const CallExpr *Call,
                         const VarDecl *Output,
                         llvm::function_ref<bool(const Expr *)> IsTest) {
  const auto Start = In.pointOf(Call);
  if (!Start || llvm::none_of(In.usesOf(Output), IsTest))
    return false;
  bool Tested = false;
  SmallVector<Body::Point, 8> Work{{Start->Block, Start->Index + 1}};
  llvm::SmallPtrSet<const CFGBlock *, 8> Seen;
  while (!Work.empty()) {
    const auto [Block, From] = Work.pop_back_val();
    const Expr *Use = nullptr;
    for (unsigned I = From; I < Block->size() && !Use; ++I)
      if (const auto Element = (*Block)[I].getAs<CFGStmt>())
        if (const auto *Ref = dyn_cast<DeclRefExpr>(Element->getStmt());
            Ref && Ref->getDecl() == Output)
          Use = Ref;
    if (Use && !IsTest(Use))
      return false;
    Tested |= Use != nullptr;
    for (const CFGBlock *Next : Block->succs())
      if (Next && !Use && Seen.insert(Next).second)
        Work.push_back({Next, 0});
  }
  return Tested;
}

bool isFailureAnAnswer(const Body &In, const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  const Api *Row = findApi(Callee);
  const bool Allocates = Row && Row->Does == Role::Allocate;
  // When work fails, no output says so, and going on is no answer.
  if (!isLibrary(Callee) || !Call->getNumArgs() ||
      (Row && !Allocates && Row->Does != Role::Register))
    return false;
  if (!Allocates && isClearedNext(In, Call))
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
         isTestedNext(In, Call, Output, [&](const Expr *Use) {
           return isTest(In, Use,
                         constantOf(Output->getASTContext(), Output->getInit()),
                         Probes);
         });
}

} // namespace clang::tidy::cuda
