//===--- Sizes.cpp - Byte counts that do not fit their buffers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Sizes.h"
#include "analysis/symbolic/Polynomial.h"

namespace clang::tidy::cuda {

/// What is wrong with the `sizeof` in \p Bytes, for a buffer of \p Element.
static std::optional<SizeFault::Reason>
judgeSizeOf(const ASTContext &Context, const Term &Bytes, QualType Element) {
  if (Bytes.SizeOfPower != 1 || !Bytes.SizeOf || Element.isNull())
    return std::nullopt;
  const QualType Unit = Bytes.SizeOf->getTypeOfArgument().getNonReferenceType();
  const auto UnitSize = sizeOf(Context, Unit),
             ElementSize = sizeOf(Context, Element);
  if (!UnitSize || !ElementSize)
    return std::nullopt;
  if (Unit->isPointerType() && !Element->isPointerType()) {
    // `sizeof(p)` alone is the classic slip; a type may be a table in raw
    // bytes.
    const bool OwnPointer = Context.hasSimilarType(
        Context.getBaseElementType(Unit->getPointeeType()).getUnqualifiedType(),
        Element.getUnqualifiedType());
    if (OwnPointer &&
        (Bytes.is(*UnitSize)
             ? !Bytes.SizeOf->isArgumentType() || *ElementSize > *UnitSize
             : *ElementSize != *UnitSize) &&
        !(Bytes.is(*ElementSize)))
      return SizeFault::SizeOfPointer;
    return std::nullopt;
  }
  if (isLibraryVector(Unit->getAsCXXRecordDecl()) && !Element->isRecordType())
    return SizeFault::WrongType;
  // A struct is often measured as so many of its members, a scalar never.
  if (Element->isScalarType() && Unit->isScalarType() && *UnitSize > 1 &&
      *UnitSize < *ElementSize)
    return SizeFault::WrongType;
  return std::nullopt;
}

void SizeFaults::blameAllocation(const Object *Made, SizeFault::Reason Why,
                                 QualType Element) {
  if (SizeFault *&Slot = ByAllocation[Made]; !Slot)
    Slot = &Faults.emplace_back(SizeFault{
        Why, Made->Origin, apiName(calleeOf(cast<CallExpr>(Made->Origin.At))),
        Made->SizeArgument, Made->Extent, Made, Element});
}

void SizeFaults::checkCopy(const Copy &C, bool SizeVaries) {
  auto IsCuda = [](const Pointer &P) {
    return P.space() != Space::Unknown && !isPageable(P.space());
  };
  if (C.Call->Bytes < 0 || (C.Call->OnHost && !IsCuda(C.To) && !IsCuda(C.From)))
    return;
  SizeFault Fault{SizeFault::Overrun, C.Where, C.Call->Name,
                  cast<CallExpr>(C.Where.At)->getArg(C.Call->Bytes), C.Bytes};
  auto Report = [&](SizeFault::Reason Why, const Pointer &Operand) {
    Fault.Why = Why;
    Fault.Buffer = Operand.Target;
    Fault.Element = Operand.Pointee;
    Faults.push_back(Fault);
  };
  auto CountsElementsOf = [&](const Term &Bytes, const Pointer &P) {
    const int64_t Size = sizeOf(Context, P.Pointee).value_or(0);
    return Size > 1 && P.Target && !Bytes.SizeOfPower && !Bytes.is(1) &&
           P.Number.is(0) &&
           constantDifference(Bytes * C.Rows * Size, P.Target->Extent) == 0;
  };
  const bool SameElement =
      C.From.Pointee.isNull() || C.To.Pointee.isNull() ||
      sizeOf(Context, C.From.Pointee) == sizeOf(Context, C.To.Pointee);
  for (auto [Mine, Other] :
       {std::pair(&C.To, &C.From), std::pair(&C.From, &C.To)})
    if (Mine->Target && Mine->Target->SizeArgument && SameElement &&
        !C.Call->Pitched && CountsElementsOf(Mine->Target->Extent, *Other))
      blameAllocation(Mine->Target, SizeFault::Elements, Other->Pointee);

  for (const Pointer *Operand : {&C.To, &C.From}) {
    const auto Offset = Operand->Number.constant();
    const Term &Pitch = Operand == &C.To ? C.ToPitch : C.FromPitch;
    if (C.Call->Pitched && alwaysExceeds(C.Bytes, Pitch) &&
        C.Rows.constant() != 1)
      return Report(SizeFault::NarrowPitch, *Operand);
    const Term Span =
        C.Call->Pitched ? (C.Rows - 1) * Pitch + C.Bytes : C.Bytes;
    if (!Operand->Target || !Offset || Operand->Target->Extent.is(0) ||
        !alwaysExceeds(Span + *Offset, Operand->Target->Extent))
      continue;
    Fault.Bytes = Span;
    if (SizeFault *Cause = ByAllocation.lookup(Operand->Target))
      return Cause->Victims.push_back(C.Where);
    Fault.Offset = *Offset;
    Fault.Writes = Operand == &C.To;
    return Report(SizeFault::Overrun, *Operand);
  }
  if (!SameElement || C.Call->Unit != 1)
    return;
  for (const Pointer *Operand : {&C.To, &C.From}) {
    if (const auto Why = judgeSizeOf(Context, C.Bytes, Operand->Pointee))
      return Report(*Why, *Operand);
    // As many of a smaller type as the buffer has elements.
    const auto Unit = C.Bytes.SizeOfPower == 1 && C.Bytes.SizeOf
                          ? sizeOf(Context, C.Bytes.SizeOf->getTypeOfArgument())
                          : std::nullopt;
    if (const auto Size = sizeOf(Context, Operand->Pointee);
        Unit && Unit < Size && !C.Bytes.is(*Unit) && !C.Call->Pitched &&
        Operand->Target && Operand->Number.is(0) &&
        sizeOf(Context, Operand->Target->Element) == Size &&
        constantDifference(C.Bytes * *Size, Operand->Target->Extent * *Unit) ==
            0)
      return Report(SizeFault::WrongType, *Operand);
    // Four of four floats may as well be the four bytes of one.
    if (!SizeVaries && CountsElementsOf(C.Bytes, *Operand) &&
        !C.Bytes.is(*sizeOf(Context, Operand->Pointee)))
      return Report(SizeFault::Elements, *Operand);
  }
}

SizeFaults::SizeFaults(Unit &TU) : Context(TU.Context) {
  const Pointers &Facts = TU.get<Pointers>();
  for (const Allocation &A : Facts.Allocations)
    if (!A.Call->OnHost && A.Made->SizeArgument)
      if (const auto Why =
              judgeSizeOf(Context, A.Made->Extent, A.Made->Element))
        blameAllocation(A.Made, *Why, A.Made->Element);
  // A kernel that overruns a buffer of as many bytes as it is told elements.
  for (const OutOfBounds &Overrun : Facts.threads().Overruns) {
    const Object *Made = Overrun.Allocation;
    if (!Made || !Made->SizeArgument || Overrun.BeforeStart)
      continue;
    const Launch &L = *Overrun.When.Launched;
    const auto Rounded = asRoundUp(L.Grid[0]);
    const bool IsCount =
        llvm::any_of(L.Arguments,
                     [&](const Pointer &P) {
                       return !P.Target && areEqual(P.Number, Made->Extent);
                     }) ||
        (Rounded && areEqual(Rounded->Count, Made->Extent)) ||
        (L.totalThreads() && Made->Extent.is(*L.totalThreads()));
    if (!Made->Extent.SizeOfPower && IsCount &&
        sizeOf(Context, Made->Element) > 1)
      blameAllocation(Made, SizeFault::Elements, Made->Element);
    if (SizeFault *Cause = ByAllocation.lookup(Made))
      Cause->Victims.push_back(Overrun.Access);
  }
  // A loop over sizes is bound to pass one that looks like a count.
  auto PlaceOf = [](const Copy &C) {
    return std::tuple(C.Where.At, C.Where.Via ? C.Where.Via->Call : nullptr,
                      C.To.Target, C.From.Target);
  };
  using Place = std::invoke_result_t<decltype(PlaceOf), const Copy &>;
  llvm::DenseMap<Place, const Copy *> First;
  llvm::DenseSet<Place> Varying;
  for (const Copy &C : Facts.Copies)
    if (const auto [Entry, IsNew] = First.try_emplace(PlaceOf(C), &C);
        !IsNew && C.Bytes.constant() && !C.Bytes.same(Entry->second->Bytes))
      Varying.insert(Entry->first);
  for (const Copy &C : Facts.Copies)
    checkCopy(C, Varying.contains(PlaceOf(C)));
}

} // namespace clang::tidy::cuda
