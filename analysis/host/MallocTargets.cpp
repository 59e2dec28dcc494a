//===--- MallocTargets.cpp - Where an allocation's pointer is put ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/MallocTargets.h"

namespace clang::tidy::cuda {

/// Whether an object of \p Type starts with something that can hold a pointer.
static bool canHoldPointer(const ASTContext &Context, QualType Type) {
  if (Type->isDependentType() && !Type->isArrayType())
    return true;
  for (QualType Sugar = Type; const auto *Alias = Sugar->getAs<TypedefType>();
       Sugar = Alias->desugar())
    if (nameOf(Alias->getDecl()).contains("ptr"))
      return true;
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    return !Array->getElementType()->isArithmeticType() &&
           canHoldPointer(Context, Array->getElementType());
  if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    if (isLibraryVector(Record))
      return false;
    return !Record->isCompleteDefinition() || Record->isUnion() ||
           Record->field_empty() || (Class && Class->getNumBases()) ||
           canHoldPointer(Context, Record->field_begin()->getType());
  }
  return !Type->isArithmeticType() ||
         (Type->isIntegerType() && sizeOf(Context, Type) == 8);
}

/// Whether the function only fills and uses its parameter's new memory.
static bool isLost(const Body &In, const VarDecl *Copy, const Expr *Allocated) {
  return In.isSound() && llvm::all_of(In.usesOf(Copy), [&](const Expr *Use) {
           if (const auto *Member = dyn_cast_or_null<MemberExpr>(In.user(Use));
               Member && !Member->isArrow() &&
               isa<FieldDecl>(Member->getMemberDecl())) {
             if (Member->getMemberDecl() != storageOf(Allocated))
               return true;
             Use = Member;
           }
           const Stmt *User = In.user(Use);
           while (isa_and_nonnull<CastExpr>(User))
             User = In.user(User);
           const auto *Call = dyn_cast_or_null<CallExpr>(User);
           const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
           return Use == Allocated ||
                  (Call && (hasRole(calleeOf(Call), Role::Copy) ||
                            hasRole(calleeOf(Call), Role::Fill) ||
                            isa<CUDAKernelCallExpr>(Call))) ||
                  (Binary && Binary->isEqualityOp()) ||
                  isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User);
         });
}

static std::optional<BadTarget> judgeText(const Body &In, const CallExpr *Call,
                                          const Api &Row) {
  const ASTContext &Context = In.Function->getASTContext();
  const Expr *Argument = Call->getArg(Row.Pointer)->IgnoreParenCasts();
  if (Argument->containsErrors())
    return std::nullopt;
  const Expr *Addressed = operandOf(Argument, UO_AddrOf);
  const Expr *Subject = Addressed ? Addressed : Argument;
  const QualType Type = Subject->getType();
  auto Fault = [&](BadTarget::Reason Why) {
    return BadTarget{Why, {Call, nullptr}, &Row, storageOf(Subject), &In};
  };
  if (!Addressed && Type->isPointerType()) {
    const QualType Pointee = Type->getPointeeType();
    return !Pointee->isVoidType() && !canHoldPointer(Context, Pointee)
               ? std::optional(Fault(BadTarget::MissingAddress))
               : std::nullopt;
  }
  if ((Addressed || Type->isArrayType()) && !canHoldPointer(Context, Type))
    return Fault(Type->isArrayType() ? BadTarget::HostArray
                                     : BadTarget::Scalar);
  const auto *Member = dyn_cast_or_null<MemberExpr>(Addressed);
  const VarDecl *Copy =
      variableOf(Member && !Member->isArrow() ? Member->getBase() : Addressed);
  if (Copy && (isa<ParmVarDecl>(Copy) || Copy->isCXXForRangeDecl()) &&
      !Copy->getType()->isReferenceType() &&
      !Copy->getType().isDestructedType() && Type->isPointerType() &&
      Copy->getDeclContext() == In.Function && isLost(In, Copy, Addressed))
    return BadTarget{
        BadTarget::LostParameter, {Call, nullptr}, &Row, Copy, &In};
  return std::nullopt;
}

static std::optional<BadTarget> judgeFlow(const ASTContext &Context,
                                          const Allocation &A) {
  const Object *Slot = A.Slot.Target;
  const Expr *Addressed = operandOf(A.Slot.Written, UO_AddrOf);
  BadTarget Fault{BadTarget::MissingAddress, A.Where, A.Call,
                  Slot ? Slot->Name : nullptr};
  if (!Slot) {
    Fault.Named = storageOf(A.Slot.Written->IgnoreParenCasts());
    return A.Slot.Number.is(0) && Fault.Named ? std::optional(Fault)
                                              : std::nullopt;
  }
  if (Slot->Where == Space::Device) {
    Fault.Why = BadTarget::InDeviceMemory;
    Fault.Earlier = Slot;
  } else if (Slot->IsVariable && A.Slot.Number.is(0) &&
             isPageable(Slot->Where) && !Slot->Element.isNull() &&
             !canHoldPointer(Context, Slot->Element)) {
    Fault.Why =
        Slot->Element->isArrayType() ? BadTarget::HostArray : BadTarget::Scalar;
  } else if (const Object *Old = A.Previous.Target;
             Old && Old->Where == Space::Heap &&
             Old->From != Family::Container && !Old->Blurred &&
             !A.Previous.Freed && !A.PreviousHasOtherOwner) {
    Fault.Why = BadTarget::OwnsHostMemory;
    Fault.Earlier = Old;
    Fault.Named =
        Addressed && storageOf(Addressed) ? storageOf(Addressed) : Fault.Named;
  } else {
    return std::nullopt;
  }
  return Fault;
}

MallocTargets::MallocTargets(Unit &TU) {
  for (const Body *Code : TU.functions())
    for (const Body::Call &Made : Code->Calls) {
      const Api *Row = Made.Live ? findApi(Made.Callee) : nullptr;
      const auto *Call = dyn_cast<CallExpr>(Made.Site);
      if (Row && Call && Row->Does == Role::Allocate && !Row->OnHost &&
          Call->getNumArgs() > unsigned(Row->Bytes))
        if (const auto Fault = judgeText(*Code, Call, *Row))
          Faults.push_back(*Fault);
    }
  for (const Allocation &A : TU.get<Pointers>().Allocations)
    if (!A.Call->OnHost)
      if (const auto Fault = judgeFlow(TU.Context, A))
        Faults.push_back(*Fault);
}

bool MallocTargets::isMisused(const VarDecl *Var) const {
  return llvm::any_of(
      Faults, [Var](const BadTarget &Fault) { return Fault.Named == Var; });
}

} // namespace clang::tidy::cuda
