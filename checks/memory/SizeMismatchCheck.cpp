//===--- SizeMismatchCheck.cpp - cuda-tidy --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Sizes.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class SizeMismatchCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

static std::string describe(const SizeFault &Fault, const ASTContext &Context) {
  const std::string Buffer = nameOr(Fault.Buffer, "the buffer");
  const std::string Elements =
      Fault.Element.isNull()
          ? ""
          : say("{0} holds {1}, of {2} each", Buffer,
                quoted(Fault.Element, Context),
                bytes(sizeOf(Context, Fault.Element).value_or(0)));
  switch (Fault.Why) {
  case SizeFault::Elements:
    return say("'{0}' is given a number of elements where it takes bytes; {1}",
               Fault.Function, Elements);
  case SizeFault::SizeOfPointer:
    return say(
        "'{0}' is given the size of a pointer, not of what it points to; {1}",
        Fault.Function, Elements);
  case SizeFault::WrongType:
    return say("'{0}' is given a size in units of {1}, but {2}", Fault.Function,
               quoted(Fault.Bytes.SizeOf->getTypeOfArgument(), Context),
               Elements);
  case SizeFault::NarrowPitch:
    return say("'{0}' is given rows that are wider than the pitch of {1}; both "
               "are in bytes",
               Fault.Function, Buffer);
  case SizeFault::Overrun:
    break;
  }
  const auto Size = Fault.Bytes.constant(),
             Room = Fault.Buffer->Extent.constant();
  const StringRef Verb = Fault.Writes ? "writes" : "reads",
                  Hint = Fault.Bytes.SizeOfPower > 1
                             ? "; the size is multiplied by 'sizeof' twice"
                             : "";
  if (!Size || !Room)
    return say("'{0}' {1} past the end of {2}, whatever its size{3}",
               Fault.Function, Verb, Buffer, Hint);
  return say("'{0}' {1} {2}{3}, but {4} has {5}{6}", Fault.Function, Verb,
             bytes(*Size),
             Fault.Offset ? say(" from offset {0}", number(Fault.Offset)) : "",
             Buffer, bytes(*Room), Hint);
}

void SizeMismatchCheck::analyze(Unit &TU) {
  for (const SizeFault &Fault : TU.get<SizeFaults>().Faults) {
    Finding F(Fault.Where, describe(Fault, TU.Context));
    if (Fault.Buffer && Fault.Buffer->Origin.At != Fault.Where.At)
      F.noteOrigin(Fault.Buffer);
    if (Fault.Bytes.SizeOf)
      F.note(Fault.Bytes.SizeOf->getBeginLoc(), "the size comes from here");
    for (const Occurrence &Victim : ArrayRef(Fault.Victims).take_front(8))
      F.note(Victim, "it is too small for this");

    if (Fault.Why < SizeFault::NarrowPitch && !isSharedText(TU, Fault.Where)) {
      const std::string SizeOf =
          say("sizeof({0})", Fault.Element.getUnqualifiedType().getAsString(
                                 TU.Context.getPrintingPolicy()));
      Edits Fix(TU.Context);
      if (Fault.Why == SizeFault::Elements)
        Fix.wrapOperand(Fault.Argument, "", " * " + SizeOf);
      else if (Fault.Argument->IgnoreParenImpCasts() != Fault.Bytes.SizeOf &&
               anyStmt(Fault.Argument,
                       [&](const Stmt *S) { return S == Fault.Bytes.SizeOf; }))
        Fix.replace(Fault.Bytes.SizeOf->getSourceRange(), SizeOf);
      if (!Fault.Element->getAsTagDecl() ||
          Fault.Element->getAsTagDecl()->hasNameForLinkage())
        F.suggest(say("multiply by '{0}'", SizeOf), Fix);
    }
    report(F);
  }
}

CUDA_TIDY_DEFINE_CHECK(SizeMismatch)

} // namespace clang::tidy::cuda
