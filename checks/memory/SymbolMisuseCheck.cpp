//===--- SymbolMisuseCheck.cpp - cuda-tidy --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class SymbolMisuseCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

static Finding aboutArgument(Unit &TU, const SymbolArgument &Use) {
  const auto *Call = cast<CallExpr>(Use.Where.At);
  const StringRef Function = apiName(calleeOf(Call));
  const Object &Given = *Use.Given.Target;
  const Expr *Written = Use.Given.Written->IgnoreImplicit()->IgnoreParens();
  Edits Fix(TU.Context);
  if (const auto *Text = dyn_cast_or_null<StringLiteral>(Given.Origin.At)) {
    const StringRef Name =
        Text->getCharByteWidth() == 1 ? Text->getString() : "";
    const bool Visible = llvm::any_of(TU.globals(), [&](const VarDecl *Var) {
      return nameOf(Var) == Name && isDeviceSymbol(Var) &&
             Var->getDeclContext()->isTranslationUnit() &&
             TU.Context.getSourceManager().isBeforeInTranslationUnit(
                 Var->getLocation(), Call->getBeginLoc());
    });
    if (Written == Text && Visible)
      Fix.replace(Text->getSourceRange(), Name);
    return Finding(
               Use.Where,
               say("'{0}' is given a string; since CUDA 5 it takes the "
                   "variable itself, and fails with 'cudaErrorInvalidSymbol'",
                   Function))
        .noteOrigin(Written == Text ? nullptr : &Given)
        .suggest("name the variable", Fix);
  }
  const auto *Address = dyn_cast<UnaryOperator>(Written);
  if (const VarDecl *Var = Address && Address->getOpcode() == UO_AddrOf
                               ? variableOf(Address->getSubExpr())
                               : nullptr;
      Var && (isDeviceSymbol(Var) || isManaged(Var))) {
    Fix.replace(SourceRange(Address->getOperatorLoc()), "");
    return Finding(
               Use.Where,
               say("'{0}' is given the address of {1}; it takes the variable "
                   "itself, and fails with 'cudaErrorInvalidSymbol'",
                   Function, quoted(Var)))
        .suggest("drop the '&'", Fix);
  }
  return Finding(Use.Where, say("'{0}' is given {1}, which is not a "
                                "'__device__' or '__constant__' variable",
                                Function, nameOr(&Given, "a temporary")))
      .noteOrigin(&Given);
}

void SymbolMisuseCheck::analyze(Unit &TU) {
  const Pointers &Facts = TU.get<Pointers>();
  for (const SymbolArgument &Use : Facts.Symbols)
    if (isPageable(Use.Given.space()) ||
        (Use.Given.space() == Space::Device &&
         Use.Given.Target->From != Family::None))
      report(aboutArgument(TU, Use));

  auto AsPointer = [](Occurrence Where, StringRef User, const Object *Symbol) {
    return Finding(Where, say("{0} is given the host-side address of the "
                              "device variable {1}, which is not a device "
                              "pointer; get that from 'cudaGetSymbolAddress'",
                              User, nameOr(Symbol, "")))
        .noteOrigin(Symbol);
  };
  for (const Copy &C : Facts.Copies)
    for (const Pointer *Operand : {&C.To, &C.From})
      if (C.Call->Symbol < 0 && !C.Call->OnHost &&
          Operand->space() == Space::Symbol)
        report(AsPointer(C.Where, say("'{0}'", C.Call->Name), Operand->Target));
  for (const ForeignAccess &Access : Facts.threads().Foreign)
    if (Access.Target->Where == Space::Symbol)
      report(AsPointer(Access.Launched->Where, quoted(Access.Launched->Kernel),
                       Access.Target)
                 .note(Access.Access, "the kernel dereferences it here"));
}

CUDA_TIDY_DEFINE_CHECK(SymbolMisuse)

} // namespace clang::tidy::cuda
