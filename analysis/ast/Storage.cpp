//===--- Storage.cpp - What globals and members always hold ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Storage.h"

namespace clang::tidy::cuda {

bool isOnlyRead(const Body &In, const Expr *E) {
  const Stmt *Parent = In.parent(E);
  while (isa_and_nonnull<ParenExpr, MemberExpr>(Parent))
    Parent = In.parent(Parent);
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
  return Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                  (Cast->getCastKind() == CK_NoOp &&
                   Cast->getType().isConstQualified()));
}

const Expr *StorageFacts::fixedInitializer(const VarDecl *Var) {
  const Expr *Init = Var->getAnyInitializer();
  const QualType Type = Var->getType();
  if (!Init || isa<ParmVarDecl>(Var) || Init->isInstantiationDependent() ||
      Type.isVolatileQualified() || isShared(Var))
    return nullptr;
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Var->isConstexpr() && Var->hasGlobalStorage() &&
      !Class->hasMutableFields() && !isLibrary(Var))
    return Init;
  if (!Type->isIntegralOrEnumerationType() &&
      nameOf(Type->getAsRecordDecl()) != "dim3")
    return nullptr;
  if (Type.isConstQualified())
    return Var->hasGlobalStorage() || constantOf(TU.Context, Init) ? Init
                                                                   : nullptr;
  if (!Var->hasGlobalStorage() || isLibrary(Var) || isDeviceSymbol(Var) ||
      isManaged(Var) || (Var->isExternallyVisible() && !TU.hasMain()))
    return nullptr;
  // One that is declared elsewhere, or starts at zero, is there to be set.
  if (Var->isExternallyVisible() &&
      (Var->getFirstDecl() != Var->getMostRecentDecl() ||
       constantOf(TU.Context, Init) == 0))
    return nullptr;
  auto [Entry, IsNew] = Unchanged.try_emplace(Var);
  if (IsNew)
    Entry->second =
        llvm::all_of(
            TU.referencesTo(Var),
            [](const Site &Use) { return isOnlyRead(*Use.In, Use.At); }) &&
        llvm::none_of(TU.globals(), [&](const VarDecl *Other) {
          return !Other->getType()->isArithmeticType() &&
                 nameOf(Other->getType()->getAsRecordDecl()) != "dim3" &&
                 mentions(Other->getInit(), Var);
        });
  return Entry->second ? Init : nullptr;
}

StorageFacts::Allocation StorageFacts::allocationOf(const ValueDecl *Storage) {
  Allocation Found;
  bool Mixed = false;
  auto Note = [&](Space Where, Family From, const Expr *At) {
    Mixed |= Where == Space::Unknown ||
             (Found.At && (Found.Where != Where || Found.From != From));
    Found = {Where, From, At};
  };
  auto NoteValue = [&](const Expr *E) {
    if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(E))
      E = Default->getExpr();
    if (const auto *List = dyn_cast_or_null<InitListExpr>(E))
      E = List->getNumInits() ? List->getInit(0) : nullptr;
    if (!E || isa<ImplicitValueInitExpr>(E) ||
        E->IgnoreParenCasts()->isNullPointerConstant(
            TU.Context, Expr::NPC_ValueDependentIsNotNull))
      return;
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    const auto *New = dyn_cast<CXXNewExpr>(E->IgnoreParenCasts());
    if (const Api *Row = Call ? findApi(calleeOf(Call)) : nullptr;
        Row && Row->Does == Role::AllocateValue)
      Note(Row->Memory, Row->From, E);
    else if (New && New->getOperatorNew() && isLibrary(New->getOperatorNew()) &&
             !New->getNumPlacementArgs())
      Note(Space::Heap, New->isArray() ? Family::NewArray : Family::New, E);
    else
      Mixed = true;
  };

  if (const auto *Field = dyn_cast<FieldDecl>(Storage)) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
    if (!Class || Field->getAccess() != AS_private || Class->hasFriends())
      return {};
    for (const CXXMethodDecl *Method : Class->methods()) {
      if (!Method->isUserProvided() || Method->isConst() || Method->isStatic())
        continue;
      const Body *Code = TU.bodyOf(Method);
      // A member of a class template that is never used assigns nothing.
      if (Code ? !Code->isSound()
               : !Method->getInstantiatedFromMemberFunction())
        return {};
      if (const auto *Constructor =
              Code ? dyn_cast<CXXConstructorDecl>(Code->Function) : nullptr)
        for (const CXXCtorInitializer *Init : Constructor->inits())
          if (Init->getMember() == Field)
            NoteValue(Init->getInit());
    }
  } else if (const auto *Var = dyn_cast<VarDecl>(Storage);
             Var && Var->hasGlobalStorage() && Var->getDefinition() &&
             !isDeviceSymbol(Var) &&
             (!Var->isExternallyVisible() || TU.hasMain())) {
    NoteValue(Var->getAnyInitializer());
  } else {
    return {};
  }

  for (const Site &Use : TU.referencesTo(Storage)) {
    if (isOnlyRead(*Use.In, Use.At))
      continue;
    const Stmt *User = Use.In->user(Use.At);
    if (const auto *Assign = dyn_cast_or_null<BinaryOperator>(User);
        Assign && Assign->getOpcode() == BO_Assign) {
      NoteValue(Assign->getRHS());
      continue;
    }
    while (isa_and_nonnull<UnaryOperator, CastExpr>(User))
      User = Use.In->user(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (const Api *Row = Call ? findApi(calleeOf(Call)) : nullptr;
        Row && Row->Does == Role::Allocate &&
        operandOf(Call->getArg(Row->Pointer), UO_AddrOf) == Use.At)
      Note(Row->Memory, Row->From, Call);
    else
      Mixed = true;
  }
  return Mixed ? Allocation() : Found;
}

StorageFacts::Allocation
StorageFacts::onlyAllocation(const ValueDecl *Storage) {
  if (!Storage->getType()->isPointerType() || isLibrary(Storage))
    return {};
  auto [Entry, IsNew] = Allocations.try_emplace(Storage);
  if (IsNew)
    Entry->second = allocationOf(Storage);
  return Entry->second;
}

} // namespace clang::tidy::cuda
