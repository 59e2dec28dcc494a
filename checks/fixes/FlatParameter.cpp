//===--- FlatParameter.cpp - Flat pointers for kernels --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/FlatParameter.h"
#include "analysis/ast/Directives.h"
#include "analysis/kernel/Launches.h"
#include "checks/fixes/ArrayRewrite.h"
#include "checks/fixes/Uses.h"

namespace clang::tidy::cuda {

/// The names in those parts of \p Kernel that only some builds compile. There
/// they may declare something that hides a name which the fix writes.
static llvm::DenseSet<StringRef> conditionalNames(Unit &TU,
                                                  const Body &Kernel) {
  auto &Text = TU.get<Directives>();
  const SourceRange Whole = Kernel.Function->getBody()->getSourceRange();
  llvm::DenseSet<StringRef> Found;
  forEachRawToken(TU.Context, Whole.getBegin(), Whole.getEnd(),
                  [&](const Token &T) {
                    if (T.is(tok::raw_identifier) &&
                        Text.conditionsAt(T.getLocation()) !=
                            Text.conditionsAt(Whole.getBegin()))
                      Found.insert(T.getRawIdentifier());
                  });
  return Found;
}

static void flattenUses(Unit &TU, const Body &Kernel,
                        const ParmVarDecl *Parameter,
                        const llvm::DenseSet<StringRef> &Conditional,
                        Edits &Fix) {
  const WrittenArray Type(Parameter);
  if (!allUsesAreVisible(TU, Kernel, Parameter))
    return Fix.withhold();
  for (const Expr *Use : Kernel.usesOf(Parameter)) {
    const auto Lengths =
        Type.lengthsAt(TU, {Kernel.Function, Use->getExprLoc()});
    if (!Lengths)
      return Fix.withhold();
    for (const StringRef Length : *Lengths)
      for (StringRef Rest = Length; !Rest.empty();) {
        const StringRef Word = Rest.take_while(
            [](char C) { return isAsciiIdentifierContinue(C); });
        if (Conditional.contains(Word))
          Fix.askForReview();
        Rest = Rest.substr(Word.size() + 1);
      }
    flatten(TU, Kernel, Use, *Lengths, "", Fix);
  }
  // Only an instantiation shows what a template's subscripts are.
  for (const Body *Instance : instancesOf(TU, Kernel))
    for (const Expr *Use : Instance->usesOf(Instance->Function->getParamDecl(
             Parameter->getFunctionScopeIndex())))
      if (!hasPlainSubscripts(TU, *Instance, Use, Type.rank() + 1))
        Fix.withhold();
}

static bool hasParameterPack(const FunctionDecl *Function) {
  return llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
    return P->isParameterPack();
  });
}

static bool isNull(const Expr *Argument) {
  return isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(
      Argument->IgnoreParenImpCasts());
}

/// Whether `&Argument[0][0]` uses only the language's own operators.
static bool hasBuiltinOperators(const Expr *Argument) {
  const QualType Type = Argument->IgnoreUnlessSpelledInSource()->getType();
  if (!Type->isPointerType() && !Type->isArrayType())
    return false;
  const CXXRecordDecl *Element = Type->getPointeeOrArrayElementType()
                                     ->getBaseElementTypeUnsafe()
                                     ->getAsCXXRecordDecl();
  return !Element ||
         (Element->hasDefinition() && !Element->getNumBases() &&
          llvm::none_of(Element->methods(), [](const CXXMethodDecl *Method) {
            return Method->getOverloadedOperator() == OO_Amp;
          }));
}

static void flattenArgument(Unit &TU, const Expr *Argument, QualType Element,
                            size_t Rank, Edits &Fix) {
  Argument = Argument->IgnoreParenImpCasts();
  if (isNull(Argument))
    return;
  if (isSpellingObserved(TU, Argument))
    Fix.askForReview();
  const auto *Cast = dyn_cast<ExplicitCastExpr>(Argument);
  if (const QualType From =
          Cast ? Cast->getSubExprAsWritten()->getType()->getPointeeType()
               : QualType();
      !From.isNull() && TU.Context.hasSameUnqualifiedType(From, Element) &&
      Element.isAtLeastAsQualifiedAs(From, TU.Context))
    return Fix.replace(Argument->getSourceRange(),
                       Fix.text(Cast->getSubExprAsWritten()));
  std::string FirstElement = "[0]";
  for (size_t Level = 0; Level < Rank; ++Level)
    FirstElement += "[0]";
  Fix.wrapOperand(Argument, "&", FirstElement);
}

static void flattenLaunches(Unit &TU, const Body &Kernel,
                            const WrittenLaunches &Written,
                            const ParmVarDecl *Parameter, Edits &Fix) {
  const unsigned Position = Parameter->getFunctionScopeIndex();
  const QualType Row = Parameter->getType()->getPointeeType();
  const size_t Rank = WrittenArray(Parameter).rank();
  bool HasFixedShape = true;
  for (QualType Part = Row; Part->isArrayType();
       Part = TU.Context.getAsArrayType(Part)->getElementType())
    HasFixedShape &= Part->isConstantArrayType();

  auto IsPlain = [&](const Expr *Launch) {
    const auto *Call = dyn_cast<CallExpr>(Launch);
    return Call && Position < Call->getNumArgs() &&
           (isNull(Call->getArg(Position)) ||
            hasBuiltinOperators(Call->getArg(Position)));
  };
  for (const Body *Instance : instancesOf(TU, Kernel))
    for (const Site &Use : TU.callsTo(Instance->Function))
      if (!IsPlain(Use.At))
        return Fix.withhold();

  const FunctionTemplateDecl *Template =
      Kernel.Function->getDescribedFunctionTemplate();
  for (const auto &[In, Call] : Written.Sites) {
    // A length that is a template parameter can no longer be deduced.
    const auto *Callee =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    const bool Deduces =
        Template && (!Callee || Callee->getNumTemplateArgs() <
                                    Template->getTemplateParameters()->size());
    if (!IsPlain(Call) || (Deduces && !HasFixedShape) ||
        In->Function->isVariadic() || hasParameterPack(patternOf(In->Function)))
      return Fix.withhold();
    flattenArgument(TU, Call->getArg(Position),
                    TU.Context.getBaseElementType(Row), Rank, Fix);
  }
}

Edits flattenParameters(Unit &TU, const Body &Kernel,
                        ArrayRef<const ParmVarDecl *> Parameters) {
  Edits Fix(TU.Context);
  const WrittenLaunches Written = writtenLaunchesOf(TU, Kernel.Function);
  if (Written.UsedOtherwise || hasParameterPack(Kernel.Function))
    return Fix;
  // A kernel's signature is in `__PRETTY_FUNCTION__` too.
  if (Written.MayHaveUnseenCallers ||
      Kernel.text().contains("__PRETTY_FUNCTION__"))
    Fix.askForReview();
  Fix.assumeNoOtherUsers(Kernel.Function);
  const llvm::DenseSet<StringRef> Conditional = conditionalNames(TU, Kernel);
  for (const ParmVarDecl *Parameter : Parameters) {
    flattenUses(TU, Kernel, Parameter, Conditional, Fix);
    flattenLaunches(TU, Kernel, Written, Parameter, Fix);
    for (const FunctionDecl *Declaration : Written.Declarations) {
      const ParmVarDecl *Declared =
          Declaration->getParamDecl(Parameter->getFunctionScopeIndex());
      if (Declared->hasDefaultArg() || Declared->hasAttrs() ||
          !Declared->getTypeSourceInfo())
        Fix.withhold();
      else
        WrittenArray(Declared).flattenDeclaration(TU, Fix);
    }
  }
  return Fix;
}

} // namespace clang::tidy::cuda
