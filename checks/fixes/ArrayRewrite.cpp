//===--- ArrayRewrite.cpp - Turning subscripts into flat indices ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/ArrayRewrite.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda {

std::vector<std::string> arrayLengths(const Body &In, const VarDecl *Var,
                                      Edits &Fix) {
  std::vector<std::string> Lengths;
  bool SkipFirst = isa<ParmVarDecl>(Var);
  for (TypeLoc At = Var->getTypeSourceInfo()->getTypeLoc(); At;) {
    if (const auto Alias = At.getAs<TypedefTypeLoc>()) {
      At = Alias.getDecl()->getTypeSourceInfo()->getTypeLoc();
      continue;
    }
    const auto Array = At.getAs<ArrayTypeLoc>();
    if (!Array && !At.getAs<QualifiedTypeLoc>() && !At.getAs<ParenTypeLoc>() &&
        !At.getAs<DecayedTypeLoc>() &&
        !(SkipFirst && At.getAs<PointerTypeLoc>()))
      break;
    if ((Array || At.getAs<PointerTypeLoc>()) &&
        !std::exchange(SkipFirst, false)) {
      const Expr *Length = Array.getSizeExpr();
      // A name in the length may mean something else where it is to be used.
      const bool Captured =
          Length && anyStmt(Length, [&](const Stmt *S) {
            const ValueDecl *Named =
                isa<DeclRefExpr>(S) ? storageOf(cast<Expr>(S)) : nullptr;
            auto Hides = [&](const VarDecl *Local) {
              return Local != Named && nameOf(Local) == nameOf(Named);
            };
            return Named &&
                   (llvm::any_of(In.Locals, Hides) ||
                    llvm::any_of(In.Function->parameters(), Hides) ||
                    (!Named->getDeclContext()->getRedeclContext()->Encloses(
                         In.Function) &&
                     !cast<DeclRefExpr>(S)->hasQualifier() &&
                     !isa<NonTypeTemplateParmDecl>(Named)));
          });
      const auto *Constant = dyn_cast<ConstantArrayType>(Array.getTypePtr());
      if (Length && !Captured)
        Lengths.push_back(Fix.operand(Length));
      else if (Constant)
        Lengths.push_back(std::to_string(Constant->getZExtSize()));
      else
        Fix.withhold();
    }
    At = At.getNextTypeLoc();
  }
  return Lengths;
}

const Expr *flatten(const Body &In, const Expr *Use,
                    ArrayRef<std::string> Lengths, StringRef Stride,
                    Edits &Fix) {
  SmallVector<const Expr *, 4> Indices;
  const Expr *Whole = Use;
  for (size_t Level = 0; Level <= Lengths.size(); ++Level) {
    const Stmt *User = In.user(Whole);
    const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(User);
    const auto *Deref = dyn_cast_or_null<UnaryOperator>(User);
    if (Subscript && Subscript->getLHS()->IgnoreParenImpCasts() == Whole) {
      Indices.push_back(Subscript->getRHS());
    } else if (Level || Lengths.empty() || !Deref ||
               Deref->getOpcode() != UO_Deref) {
      Fix.withhold();
      return nullptr;
    }
    Whole = cast<Expr>(User);
  }

  // Only the text between the indices changes, so they can be rewritten too.
  Lengths = Lengths.take_back(Indices.size() - 1);
  auto Loose = [](const Expr *Index) {
    const auto *Binary = dyn_cast<BinaryOperator>(Index->IgnoreImplicit());
    return isa<AbstractConditionalOperator>(Index->IgnoreImplicit()) ||
           (Binary && !Binary->isMultiplicativeOp() && !Binary->isAdditiveOp());
  };
  std::string Gap = Fix.text(Use) + "[" + (Stride.empty() ? "" : "(");
  if (Indices.size() > 1)
    Gap += std::string(Indices.size() - 2, '(') + "size_t(";
  SourceLocation From = Fix.locate(Whole->getSourceRange()).getBegin();
  for (auto [Position, Index] : llvm::enumerate(Indices)) {
    // An unsigned difference must wrap before it is added to a wider sum.
    const bool Bracket =
        Position &&
        (Loose(Index) ||
         (isa<BinaryOperator>(Index->IgnoreImplicit()) &&
          cast<BinaryOperator>(Index->IgnoreImplicit())->isAdditiveOp()));
    const CharSourceRange Written = Fix.locate(Index->getSourceRange());
    Fix.replace(CharSourceRange::getCharRange(From, Written.getBegin()),
                Gap + (Bracket ? "(" : ""));
    From = Written.getEnd();
    Gap = Bracket ? ")" : "";
    if (Position < Lengths.size())
      Gap += ") * " + Lengths[Position] + " + ";
  }
  Fix.replace(CharSourceRange::getCharRange(
                  From, Fix.locate(Whole->getSourceRange()).getEnd()),
              Gap + (Stride.empty() ? "" : ") * " + Stride.str()) + "]");
  if (Use->getBeginLoc().isMacroID() && Fix.text(Use) != nameOf(storageOf(Use)))
    Fix.withhold();
  return Whole;
}

void appendToList(SourceLocation Close, bool IsEmpty, StringRef Text,
                  Edits &Fix) {
  if (Close.isMacroID())
    Fix.withhold();
  Fix.replace(SourceRange(Close), ((IsEmpty ? "" : ", ") + Text + ")").str());
}

} // namespace clang::tidy::cuda
