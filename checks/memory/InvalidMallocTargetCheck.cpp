//===--- InvalidMallocTargetCheck.cpp - cuda-tidy -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/MallocTargets.h"
#include "checks/fixes/Uses.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class InvalidMallocTargetCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

static std::string describe(const BadTarget &Fault) {
  const StringRef Function = Fault.Call->Name;
  const std::string Name =
      nameOf(Fault.Named).empty() ? "its argument" : quoted(Fault.Named);
  switch (Fault.Why) {
  case BadTarget::HostArray:
    return say("'{0}' is given the host array {1}: it overwrites the first "
               "elements with a pointer, and the array stays on the host",
               Function, Name);
  case BadTarget::Scalar:
    return say("'{0}' is given the address of {1}, which is not a pointer and "
               "cannot hold one",
               Function, Name);
  case BadTarget::MissingAddress:
    return say("'{0}' is given the value of {1} and not its address, so the "
               "pointer is never set",
               Function, Name);
  case BadTarget::InDeviceMemory:
    return say("'{0}' stores its pointer from the host, but the place it is "
               "given is in device memory",
               Function);
  case BadTarget::LostParameter:
    return say(
        "'{0}' stores into {1}, {2}, so the original never gets the allocation",
        Function, Name,
        isa<ParmVarDecl>(Fault.Named) ? "a parameter passed by value"
                                      : "a copy of the loop's element");
  case BadTarget::OwnsHostMemory:
    return say("'{0}' overwrites {1}, the only pointer to host memory that is "
               "still allocated; the host data is lost",
               Function, Name);
  }
  llvm_unreachable("all reasons are handled");
}

/// Turns `T a[N]` into `T *a`, if the host only ever hands it to CUDA.
static Edits makeDevicePointer(Unit &TU, const BadTarget &Fault,
                               const CallExpr *Call, const VarDecl *Var) {
  const ASTContext &Context = Var->getASTContext();
  const Body &In = *Fault.In;
  Edits Fix(Context);
  const auto Array =
      Var->getTypeSourceInfo()->getTypeLoc().getAs<ConstantArrayTypeLoc>();
  if (!Array || !Array.getSizeExpr() ||
      Array.getElementLoc().getType()->isArrayType() ||
      !Var->isLocalVarDecl() || Var->hasInit() || Fault.Call->Pitched ||
      !allUsesAreVisible(TU, In, Var) || In.Function->isTemplateInstantiation())
    return Fix;
  const std::string Bytes = say(
      "{0} * sizeof({1})", Fix.operand(Array.getSizeExpr()),
      Array.getElementLoc().getType().getAsString(Context.getPrintingPolicy()));
  const Expr *Target = Call->getArg(Fault.Call->Pointer),
             *Size = Call->getArg(Fault.Call->Bytes);
  const bool KeepsSize =
      constantOf(Context, Size) == sizeOf(Context, Var->getType());
  for (const Expr *Use : In.usesOf(Var)) {
    const Stmt *User = In.user(Use);
    while (isa_and_nonnull<CastExpr>(User))
      User = In.user(User);
    const auto *Receiver = dyn_cast_or_null<CallExpr>(User);
    const Api *Row = Receiver ? findApi(calleeOf(Receiver)) : nullptr;
    if (mentions(Target, Var) &&
        anyStmt(Target, [&](const Stmt *S) { return S == Use; }))
      continue;
    if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User)) {
      if (KeepsSize || !anyStmt(Size, [&](const Stmt *S) { return S == Use; }))
        Fix.replace(User->getSourceRange(), "(" + Bytes + ")");
    } else if (!isa_and_nonnull<CUDAKernelCallExpr>(User) &&
               (!Row || Row->OnHost || Row->Does == Role::Allocate)) {
      Fix.withhold();
    } else if (Row && Row->Does == Role::Copy) {
      // As the host side of a copy, it has to stay an array.
      const auto Kind =
          Row->Kind >= 0 && unsigned(Row->Kind) < Receiver->getNumArgs()
              ? constantOf(Context, Receiver->getArg(Row->Kind))
              : std::nullopt;
      const Direction FromHost = mentions(Receiver->getArg(Row->Pointer), Var)
                                     ? Direction::DeviceToHost
                                     : Direction::HostToDevice;
      if (Kind == int64_t(FromHost))
        Fix.withhold();
    }
  }
  Fix.replace(SourceRange(Var->getLocation(), Array.getRBracketLoc()),
              say("*{0} = {1}", nameOf(Var), mayBeC(In) ? "0" : "nullptr"));
  if (!operandOf(Target, UO_AddrOf))
    Fix.insertBefore(Target->IgnoreParenCasts(), "&");
  if (!KeepsSize)
    Fix.replace(Size->getSourceRange(), Bytes);
  return Fix;
}

void InvalidMallocTargetCheck::analyze(Unit &TU) {
  for (const BadTarget &Fault : TU.get<MallocTargets>().Faults) {
    const auto *Call = cast<CallExpr>(Fault.Where.At);
    Finding F(Fault.Where, describe(Fault));
    if (Fault.Earlier)
      F.noteOrigin(Fault.Earlier);
    else if (Fault.Named)
      F.note(Fault.Named->getLocation(),
             say("{0} is declared here", quoted(Fault.Named)));

    const Expr *Argument = Call->getArg(Fault.Call->Pointer);
    if (const auto *Var = dyn_cast_or_null<VarDecl>(Fault.Named);
        Var && Fault.In && Fault.Why == BadTarget::HostArray) {
      F.suggest(say("make {0} a pointer to device memory of the array's size",
                    quoted(Var)),
                makeDevicePointer(TU, Fault, Call, Var));
    } else if (Fault.Why == BadTarget::MissingAddress && Fault.Named &&
               isa<ExplicitCastExpr>(Argument->IgnoreParenImpCasts()) &&
               !isa<ParmVarDecl>(Fault.Named)) {
      Edits Fix(TU.Context);
      Fix.insertBefore(Argument->IgnoreParenCasts(), "&");
      F.suggest("pass the pointer's address", Fix);
    }
    report(F);
  }
}

CUDA_TIDY_DEFINE_CHECK(InvalidMallocTarget)

} // namespace clang::tidy::cuda
