//===--- ArrayRewrite.cpp - Turning subscripts into flat indices ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/ArrayRewrite.h"
#include "analysis/ast/Directives.h"
#include "analysis/ast/Effects.h"
#include "checks/fixes/Uses.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda {

WrittenArray::WrittenArray(const VarDecl *Var)
    : Var(Var), Element(Var->getTypeSourceInfo()->getTypeLoc()),
      ElementScope(Var->getDeclContext()) {
  for (bool Decays = isa<ParmVarDecl>(Var);
       IsUnderstood && (Decays || Element.getType()->isArrayType());) {
    const bool IsOwn = Alias.isInvalid();
    if (const auto Named = Element.getAs<TypedefTypeLoc>()) {
      if (IsOwn)
        Alias = Named.getSourceRange();
      ElementScope = Named.getDecl()->getDeclContext();
      // A macro or a template's argument may pick another type.
      IsUnderstood = Named.getDecl()->getTypeSourceInfo() &&
                     Named.getBeginLoc().isFileID() &&
                     Named.getNameLoc().isFileID() &&
                     !isa<ClassTemplateSpecializationDecl>(ElementScope);
      Pieces.append({Named.getNameLoc(), Named.getDecl()->getLocation()});
      if (IsUnderstood)
        Element = Named.getDecl()->getTypeSourceInfo()->getTypeLoc();
      continue;
    }
    if (const auto Array = Element.getAs<ArrayTypeLoc>()) {
      Pieces.push_back(Array.getLBracketLoc());
      if (IsOwn)
        Brackets.push_back(Array.getBracketsRange());
      if (!std::exchange(Decays, false))
        Lengths.push_back({Array.getSizeExpr(), ElementScope});
      IsUnderstood = !Array.getTypePtr()->getIndexTypeCVRQualifiers();
    } else if (const auto Paren = Element.getAs<ParenTypeLoc>()) {
      if (IsOwn)
        Brackets.append({Paren.getLParenLoc(), Paren.getRParenLoc()});
    } else if (Element.getAs<PointerTypeLoc>()) {
      Decays = false;
      HasStar = IsOwn;
    } else if (const auto Qualified = Element.getAs<QualifiedTypeLoc>()) {
      // Before the name of a pointer type, `const` would move to the element.
      IsUnderstood =
          !Element.getType()->isPointerType() ||
          (IsOwn && Qualified.getUnqualifiedLoc().getAs<PointerTypeLoc>());
      if (!IsOwn)
        Inherited += Element.getType().getLocalQualifiers();
    } else {
      IsUnderstood = false;
      break;
    }
    Element = Element.getNextTypeLoc();
  }
  if (Alias.isValid() && IsUnderstood)
    Inherited += Element.getType().getLocalQualifiers();
}

bool WrittenArray::holdsAt(Unit &TU, SourceLocation Loc) const {
  auto Reaches = [&](SourceLocation Piece) {
    return TU.get<Directives>().reaches(Loc, Piece);
  };
  return IsUnderstood && llvm::all_of(Pieces, Reaches) &&
         Reaches(Element.getBeginLoc()) &&
         llvm::all_of(Lengths, [&](const Length &L) {
           return L.Value && Reaches(L.Value->getBeginLoc());
         });
}

std::optional<std::vector<std::string>>
WrittenArray::lengthsAt(Unit &TU, Names::Place To, size_t First) const {
  Edits Reader(TU.Context);
  std::vector<std::string> Factors;
  for (const auto &[Value, Scope] : llvm::drop_begin(Lengths, First)) {
    if (!Value ||
        !TU.get<Names>().meansTheSame(Value->getSourceRange(), Scope, To))
      return std::nullopt;
    // In another build the macro may be a sum.
    const std::string Text = Reader.text(Value);
    Factors.push_back(TU.get<Directives>().varies(Text)
                          ? "(" + Text + ")"
                          : Reader.operand(Value));
    if (Text.empty() || StringRef(Text).contains("//"))
      return std::nullopt;
  }
  return holdsAt(TU, To.Loc) ? std::optional(Factors) : std::nullopt;
}

std::optional<std::string> WrittenArray::elementAt(Unit &TU,
                                                   Names::Place To) const {
  // A declarator, as of a pointer, would not stand in one piece.
  const TypeLoc Plain = Element.getUnqualifiedLoc();
  if (!holdsAt(TU, To.Loc) || Plain.getNextTypeLoc() ||
      !TU.get<Names>().meansTheSame(Plain.getSourceRange(), ElementScope, To))
    return std::nullopt;
  const std::string Text = Edits(TU.Context).text(Plain.getSourceRange());
  if (Text.empty() || StringRef(Text).contains('{'))
    return std::nullopt;
  return Text;
}

void WrittenArray::flattenDeclaration(Unit &TU, Edits &Fix) const {
  if (!IsUnderstood)
    return Fix.withhold();
  const bool IsNamed = !nameOf(Var).empty();
  bool NeedsStar = !HasStar;
  if (NeedsStar && IsNamed) {
    Fix.insert(Fix.locate(Var->getLocation()).getBegin(), "*");
    NeedsStar = false;
  }
  for (const SourceRange Range : Brackets)
    Fix.replace(Range, std::exchange(NeedsStar, false) ? "*" : "");
  if (Alias.isInvalid())
    return;
  const auto Name = elementAt(TU, {Var->getDeclContext(), Alias.getBegin()});
  if (!Name)
    return Fix.withhold();
  Fix.replace(Alias, (Inherited.empty() ? "" : Inherited.getAsString() + " ") +
                         *Name + (NeedsStar ? " *" : ""));
}

/// Follows \p Use through \p Rank subscripts, of which the first may be a `*`.
static const Expr *subscriptsOf(const Body &In, const Expr *Use, size_t Rank,
                                SmallVectorImpl<const Expr *> &Indices) {
  for (size_t Level = 0; Level < Rank; ++Level) {
    const Stmt *User = In.user(Use);
    const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(User);
    const auto *Deref = dyn_cast_or_null<UnaryOperator>(User);
    if (Subscript && Subscript->getLHS()->IgnoreParenImpCasts() == Use)
      Indices.push_back(Subscript->getRHS());
    else if (Level || Rank == 1 || !Deref || Deref->getOpcode() != UO_Deref)
      return nullptr;
    Use = cast<Expr>(User);
  }
  return Use;
}

bool hasPlainSubscripts(Unit &TU, const Body &In, const Expr *Use,
                        size_t Rank) {
  SmallVector<const Expr *, 4> Indices;
  if (!subscriptsOf(In, Use, Rank, Indices))
    return false;
  auto IsInteger = [](const Expr *Index) {
    const Expr *Written = Index->IgnoreUnlessSpelledInSource();
    const auto *Binary = dyn_cast<BinaryOperator>(Index->IgnoreImplicit());
    return (Written->isTypeDependent() ||
            Written->getType()->isIntegralOrUnscopedEnumerationType()) &&
           !(Binary && Binary->isCommaOp());
  };
  // Subscripts run from left to right, but the terms of a sum in any order.
  return llvm::all_of(Indices, IsInteger) &&
         (llvm::count_if(Indices,
                         [&](const Expr *Index) {
                           return Index->isInstantiationDependent() ||
                                  !Index->isIntegerConstantExpr(TU.Context);
                         }) < 2 ||
          llvm::all_of(Indices,
                       [&](const Expr *Index) { return isPure(TU, Index); }));
}

/// Whether \p E needs brackets after a `+`. So does a sum: if it is unsigned,
/// it must wrap before it is added to a wider one.
static bool bindsLoosely(Unit &TU, const Expr *E, StringRef Text) {
  E = E->IgnoreImplicit();
  if (TU.get<Directives>().varies(
          Text.take_while([](char C) { return isAsciiIdentifierContinue(C); })))
    return true;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return !Binary->isMultiplicativeOp();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return Operator->isInfixBinaryOp();
  return !isa<DeclRefExpr, IntegerLiteral, CharacterLiteral, ParenExpr,
              CallExpr, MemberExpr, ArraySubscriptExpr, PseudoObjectExpr,
              CastExpr, UnaryOperator, UnaryExprOrTypeTraitExpr,
              CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr>(E);
}

/// Whether `size_t` is the library's at \p At.
static bool hasSizeType(Unit &TU, Names::Place At) {
  const Names::Decls Found = TU.get<Names>().lookup(At, "size_t");
  return !Found.empty() && !TU.get<Names>().macroAt(At.Loc, "size_t") &&
         llvm::all_of(Found, [&](const NamedDecl *D) {
           const auto *Alias =
               dyn_cast<TypedefNameDecl>(D->getUnderlyingDecl());
           return Alias && TU.Context.hasSameType(Alias->getUnderlyingType(),
                                                  TU.Context.getSizeType());
         });
}

const Expr *flatten(Unit &TU, const Body &In, const Expr *Use,
                    ArrayRef<std::string> Lengths, StringRef Stride,
                    Edits &Fix) {
  SmallVector<const Expr *, 4> Indices;
  const Expr *Whole = subscriptsOf(In, Use, Lengths.size() + 1, Indices);
  if (!Whole || !hasSizeType(TU, {In.Function, Use->getExprLoc()}))
    Fix.withhold();
  if (!Whole)
    return nullptr;
  if (isSpellingObserved(TU, Use))
    Fix.askForReview();

  // Only the text between the indices changes, so they can be rewritten too.
  Lengths = Lengths.take_back(Indices.size() - 1);
  std::string Gap = Fix.text(Use) + "[" + (Stride.empty() ? "" : "(");
  if (Indices.size() > 1)
    Gap += std::string(Indices.size() - 2, '(') + "size_t(";
  SourceLocation From = Fix.locate(Whole->getSourceRange()).getBegin();
  for (auto [Position, Index] : llvm::enumerate(Indices)) {
    const bool Bracket = Position && bindsLoosely(TU, Index, Fix.text(Index));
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
