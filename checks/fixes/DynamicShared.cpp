//===--- DynamicShared.cpp - Fixes that opt in to shared memory -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/DynamicShared.h"
#include "checks/fixes/CheckedCall.h"
#include "checks/framework/Wording.h"

namespace clang::tidy::cuda {

static void optIn(Unit &TU, const Body &In, const CUDAKernelCallExpr *Call,
                  StringRef Bytes, StringRef Checker, Edits &Fix) {
  // Without its arguments, a kernel's name must pick one function.
  const auto *Named =
      dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
  const auto *Function =
      Named ? dyn_cast<FunctionDecl>(Named->getDecl()) : nullptr;
  const FunctionTemplateDecl *Template =
      Function ? Function->getPrimaryTemplate() : nullptr;
  if (!Named ||
      (Template
           ? Named->getNumTemplateArgs() <
                 Template->getTemplateParameters()->getMinRequiredArguments()
           : Named->hadMultipleCandidates()))
    return Fix.withhold();
  if (runsOnDevice(In.Function))
    return Fix.withhold();
  // Unchecked, a failed opt-in shows as a refused launch.
  const CheckedCall Check = checkedCall(TU, {&In, Call}, "cudaFuncSetAttribute",
                                        runtimeStatus(), Checker, Fix)
                                .value_or(CheckedCall());
  Fix.surround(
      In, Call,
      {Check.statement(say("cudaFuncSetAttribute({0}, "
                           "cudaFuncAttributeMaxDynamicSharedMemorySize, {1})",
                           Fix.text(Named), Bytes))},
      {});
}

Edits addOptIn(Unit &TU, const Launch &L, StringRef Checker) {
  Edits Fix(TU.Context);
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(L.Where.At);
  if (!Call || L.SharedArgument->HasSideEffects(TU.Context, false))
    return Fix;
  for (const Body *Code : TU.functions())
    if (llvm::any_of(Code->Calls,
                     [&](const Body::Call &Made) { return Made.Site == Call; }))
      optIn(TU, *Code, Call, Fix.text(L.SharedArgument), Checker, Fix);
  return Fix;
}

Edits makeSharedDynamic(Unit &TU, const Body &Kernel, const Footprint &Needs,
                        StringRef Checker) {
  Edits Fix(TU.Context);
  const WrittenLaunches Written = writtenLaunchesOf(TU, Kernel.Function);
  if (Needs.DynamicShared || Written.UsedOtherwise || Written.Sites.empty() ||
      Kernel.Function->isTemplateInstantiation() || Kernel.HasGoto ||
      !Kernel.isSound())
    return Fix;
  Fix.assumeNoOtherUsers(Kernel.Function);
  std::vector<Sized> Own;
  llvm::copy_if(Needs.Shared, std::back_inserter(Own), [&](const Sized &S) {
    return llvm::is_contained(Kernel.Locals, S.Var);
  });
  std::ranges::stable_sort(Own, std::greater(), &Sized::Bytes);
  llvm::DenseSet<const Decl *> Moved;
  int64_t Left = Needs.SharedBytes;
  for (const Sized &Variable : Own)
    if (Left > DefaultSharedLimit) {
      Moved.insert(Variable.Var);
      Left -= Variable.Bytes;
    }
  if (Left > DefaultSharedLimit)
    return Fix;

  const std::string Pool =
      unusedName(TU, Kernel.Function->getLocation(),
                 nameOf(Kernel.Function).str() + "_shared");
  int64_t Offset = 0;
  forEachStmt(Kernel.Function->getBody(), [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (!Declaration || llvm::none_of(Declaration->decls(), [&](const Decl *D) {
          return Moved.contains(D);
        }))
      return;
    const auto *Var =
        cast<VarDecl>(*llvm::find_if(Declaration->decls(), [&](const Decl *D) {
          return Moved.contains(D);
        }));
    if (!Declaration->isSingleDecl() ||
        TU.Context.getDeclAlign(Var).getQuantity() > 16 ||
        !Var->getType()->isArrayType())
      return Fix.withhold();
    const std::string Break =
                          "\n" + Fix.indentation(Declaration->getBeginLoc()),
                      Name = Var->getNameAsString();
    const std::string Element =
        TU.Context.getBaseElementType(Var->getType())
            .getAsString(TU.Context.getPrintingPolicy());
    const std::string Dimensions =
        Fix.text(SourceRange(Var->getLocation(),
                             Var->DeclaratorDecl::getSourceRange().getEnd()))
            .substr(Fix.text(Var->getLocation()).size());
    if (Dimensions.empty() ||
        !isa<ConstantArrayType>(Var->getType().getTypePtr()))
      return Fix.withhold();
    const int64_t Bytes = *sizeOf(TU.Context, Var->getType());
    Fix.replace(Declaration->getSourceRange(),
                say("extern __shared__ __align__(16) unsigned char "
                    "{0}[];{1}auto &{2} = *reinterpret_cast<{3} (*){4}>({0} + "
                    "{5});{1}static_assert(sizeof({2}) <= {6}, \"the launches "
                    "set aside {6} bytes for it\");",
                    Pool, Break, Name, Element, Dimensions, Offset, Bytes));
    Offset = llvm::alignTo(Offset + Bytes, 16);
  });
  for (const auto &[In, Call] : Written.Sites) {
    const Expr *Given = Call->getConfig()->getArg(2);
    if (isa<CXXDefaultArgExpr>(Given))
      Fix.insertAfter(Call->getConfig()->getArg(1), say(", {0}", Offset));
    else
      Fix.replace(Given->getSourceRange(), std::to_string(Offset));
    optIn(TU, *In, Call, std::to_string(Offset), Checker, Fix);
  }
  return Fix;
}

} // namespace clang::tidy::cuda
