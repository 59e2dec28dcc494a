//===--- IndexWidth.cpp - 32-bit arithmetic that is widened late ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/IndexWidth.h"
#include "analysis/resources/Footprint.h"

namespace clang::tidy::cuda {

bool staysWide(const Body &In, const Expr *E) {
  const Stmt *Parent = In.parent(E);
  while (isa_and_nonnull<ParenExpr>(Parent) ||
         (isa_and_nonnull<BinaryOperator>(Parent) &&
          cast<Expr>(Parent)->getType()->isIntegerType() &&
          (cast<BinaryOperator>(Parent)->isAdditiveOp() ||
           cast<BinaryOperator>(Parent)->getOpcode() == BO_Mul)))
    Parent = In.parent(Parent);
  const auto *User = dyn_cast_or_null<Expr>(Parent);
  return User && (isa<ArraySubscriptExpr>(User) ||
                  (isa<CastExpr, BinaryOperator>(User) &&
                   sizeOf(In.Function->getASTContext(), User->getType()) == 8));
}

std::vector<WrappedSize> wrappedSizes(Unit &TU) {
  std::vector<WrappedSize> Found;
  auto Note = [&](const Term &Bytes, Occurrence Use) {
    if (!Bytes.Overflow)
      return;
    const auto *Holder = llvm::find_if(TU.functions(), [&](const Body *Code) {
      return Code->parent(Bytes.Overflow);
    });
    Found.push_back({Bytes.Overflow,
                     Holder != TU.functions().end() ? *Holder : nullptr, Use});
  };
  for (const Allocation &A : TU.get<Pointers>().Allocations)
    Note(A.Made->Extent, A.Where);
  for (const Copy &C : TU.get<Pointers>().Copies)
    if (!C.Call->OnHost)
      Note(C.Bytes, C.Where);
  return Found;
}

/// The 32-bit product with a block index that \p E widens, if there is one.
static const Expr *narrowProduct(const ASTContext &Context, const Expr *E) {
  const auto *Binary =
      E ? dyn_cast<BinaryOperator>(E->IgnoreParenCasts()) : nullptr;
  if (!Binary || sizeOf(Context, Binary->getType()) != 4)
    return nullptr;
  if (Binary->getOpcode() == BO_Add)
    return narrowProduct(Context, Binary->getLHS()) ||
                   narrowProduct(Context, Binary->getRHS())
               ? Binary
               : nullptr;
  // Only along x can a grid have enough blocks to overflow.
  auto IsBlockX = [](const Expr *Factor) {
    return builtinAxis(Factor->IgnoreParenImpCasts()) ==
           std::pair<StringRef, StringRef>("blockIdx", "x");
  };
  return Binary->getOpcode() == BO_Mul &&
                 (IsBlockX(Binary->getLHS()) || IsBlockX(Binary->getRHS()))
             ? Binary
             : nullptr;
}

std::vector<LateWidening> lateWidenings(Unit &TU) {
  const ASTContext &Context = TU.Context;
  // A kernel whose launches all have a known grid has been judged by them.
  llvm::DenseMap<const Body *, bool> Bounded;
  for (const Launch &L : TU.get<Pointers>().Launches) {
    const bool Known = L.Grid[0].constant().has_value() ||
                       L.Grid[0].unconverted().kind() == Op::Min;
    Bounded.try_emplace(TU.userBodyOf(L.Kernel), true).first->second &= Known;
  }
  std::vector<LateWidening> Found;
  for (const Body *Kernel : TU.get<Footprints>().kernels())
    for (const VarDecl *Index : Kernel->Locals) {
      const Expr *Operation = Index->getType()->isIntegerType() &&
                                      sizeOf(Context, Index->getType()) == 8
                                  ? narrowProduct(Context, Index->getInit())
                                  : nullptr;
      if (!Operation || Bounded.lookup(Kernel))
        continue;
      const auto Uses = Kernel->usesOf(Index);
      // A grid-stride loop counts in 64 bits from a start that is small.
      if (llvm::any_of(Uses, [&](const Expr *Use) {
            return Kernel->user(Use) && assignedBy(Kernel->user(Use)) == Use;
          }))
        continue;
      for (const Expr *Use : Uses) {
        const auto *Test = dyn_cast_or_null<BinaryOperator>(Kernel->user(Use));
        if (!Test || !Test->isRelationalOp())
          continue;
        const auto *Count = dyn_cast_or_null<ParmVarDecl>(variableOf(
            Test->getLHS()->IgnoreParenImpCasts() == Use ? Test->getRHS()
                                                         : Test->getLHS()));
        if (Count && Count->getType()->isIntegerType() &&
            sizeOf(Context, Count->getType()) == 8)
          Found.push_back({Operation, Kernel, Test, Count});
      }
    }
  return Found;
}

} // namespace clang::tidy::cuda
