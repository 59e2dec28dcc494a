//===--- Checkers.cpp - How the project checks its calls ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Checkers.h"
#include "analysis/errors/Status.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda {

Checkers::Checkers(Unit &TU) : TU(TU) {
  for (const Body *Code : TU.functions())
    for (const Body::Call &Made : Code->Calls)
      if (const StatusKind *Kind =
              Made.Callee && isa<CallExpr>(Made.Site) && isLibrary(Made.Callee)
                  ? statusKind(Made.Callee->getReturnType())
                  : nullptr)
        observe(*Code, cast<CallExpr>(Made.Site), *Kind);
  llvm::stable_sort(Found, [](const Checker &A, const Checker &B) {
    return A.Uses > B.Uses;
  });
}

/// The namespace or class in which \p D is found by its plain name.
static const DeclContext *homeOf(const Decl *D) {
  const DeclContext *Home = D->getDeclContext()->getRedeclContext();
  while (Home->isInlineNamespace() ||
         (Home->isNamespace() &&
          cast<NamespaceDecl>(Home)->isAnonymousNamespace()))
    Home = Home->getParent()->getRedeclContext();
  return Home;
}

/// The scope around \p User that makes \p D visible, and its using-directive if
/// that is how.
static std::pair<const DeclContext *, SourceLocation>
scopeOf(const Decl *D, const DeclContext *User) {
  const DeclContext *Home = homeOf(D);
  if (Home->Encloses(User))
    return {Home, {}};
  for (const DeclContext *Outer = User; Outer; Outer = Outer->getParent())
    if (Outer->isFileContext())
      for (const UsingDirectiveDecl *Using : Outer->using_directives())
        if (Home->Equals(Using->getNominatedNamespace()))
          return {Outer, Using->getLocation()};
  return {User, {}};
}

/// The declaration that the first name written in \p S must find.
static const NamedDecl *firstNameIn(const Stmt *S) {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    return isLibrary(Made->getConstructor())
               ? nullptr
               : Made->getConstructor()->getParent();
  const auto *Ref = dyn_cast<DeclRefExpr>(S);
  if (!Ref || Ref->getDecl()->getDeclName().getCXXOverloadedOperator() ||
      Ref->getDecl()->isImplicit() ||
      Ref->getDecl()->getParentFunctionOrMethod())
    return nullptr;
  const NamedDecl *First = Ref->getFoundDecl();
  for (NestedNameSpecifier Part = Ref->getQualifier(); Part;) {
    if (Part.getKind() != NestedNameSpecifier::Kind::Namespace)
      return Part.getKind() == NestedNameSpecifier::Kind::Type
                 ? Part.getAsRecordDecl()
                 : nullptr;
    First = Part.getAsNamespaceAndPrefix().Namespace;
    Part = Part.getAsNamespaceAndPrefix().Prefix;
  }
  return First;
}

void Checkers::observe(const Body &In, const CallExpr *Call,
                       const StatusKind &Kind) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const SourceLocation Close = Call->getRParenLoc();
  if (Close.isMacroID() && SM.getFileLoc(Close) != SM.getSpellingLoc(Close))
    return;
  Checker Seen{.Kind = &Kind};
  // The statement that the checker makes.
  const Stmt *Whole = In.user(Call);
  if (Close.isMacroID()) {
    const SourceLocation Use = SM.getExpansionLoc(Close);
    auto Inside = [&](const Stmt *S) {
      return S && SM.getExpansionLoc(S->getBeginLoc()) == Use &&
             SM.getExpansionLoc(S->getEndLoc()) == Use;
    };
    for (Whole = Call; Inside(In.parent(Whole));)
      Whole = In.parent(Whole);
    // In `ns::CHECK(...)` the call that the macro makes begins before it.
    if (const auto *Outer = dyn_cast_or_null<CallExpr>(In.user(Whole));
        Outer && SM.getExpansionLoc(Outer->getRParenLoc()) == Use)
      Whole = Outer;
  } else if (const auto *Outer = dyn_cast_or_null<CallExpr>(Whole);
             Outer && !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Outer)) {
    Seen.Function = Outer->getDirectCallee();
  }
  if (!Whole || (Close.isFileID() && !Seen.Function) || isa<DeclStmt>(Whole) ||
      !In.isStatement(Whole))
    return;

  const CharSourceRange Range = SM.getExpansionRange(Whole->getSourceRange());
  const SourceLocation Open = SM.getFileLoc(Call->getBeginLoc());
  auto Between = [&](SourceLocation From, SourceLocation To) {
    return Lexer::getSourceText(CharSourceRange::getCharRange(From, To), SM,
                                TU.Context.getLangOpts());
  };
  StringRef Before = Between(Range.getBegin(), Open).rtrim(),
            After = Between(SM.getFileLoc(Close).getLocWithOffset(1),
                            Range.getEnd())
                        .trim();
  if (!Before.consume_back("(") || (Before = Before.rtrim()).empty() ||
      !llvm::all_of(Before, [](char C) {
        return isAsciiIdentifierContinue(C) || C == ':';
      }))
    return;
  Seen.Name = Before;
  static const llvm::Regex Argument(
      R"re(^,[[:space:]]*(__FILE__|__LINE__|__func__|"[^"\]*")[[:space:]]*)re");
  for (SmallVector<StringRef, 2> Match; Argument.match(After, &Match);
       After = After.drop_front(Match[0].size()))
    Seen.Extra +=
        ", " + (Match[1].starts_with("\"") ? "\"{}\"" : Match[1].str());
  if (!After.empty())
    return;

  Seen.FirstUse = Range.getBegin();
  Seen.FitsUnbraced =
      isa<Expr, DoStmt>(Whole) &&
      (!isa<DoStmt>(Whole) ||
       SM.getExpansionLoc(Whole->getEndLoc()) == Range.getBegin());
  Seen.Scope = TU.Context.getTranslationUnitDecl();
  auto Inspect = [&](const Stmt *S) {
    const bool InCall = SM.isPointWithin(SM.getFileLoc(S->getBeginLoc()), Open,
                                         SM.getFileLoc(Close));
    if (const NamedDecl *Name = InCall ? nullptr : firstNameIn(S)) {
      const auto [Scope, Directive] = scopeOf(Name, In.Function);
      if (Seen.Scope->Encloses(Scope))
        Seen.Scope = Scope;
      const auto *Ref = dyn_cast<DeclRefExpr>(S);
      for (const SourceLocation Needed : {(Ref ? Ref->getFoundDecl() : Name)
                                              ->getCanonicalDecl()
                                              ->getLocation(),
                                          Directive})
        if (Needed.isValid() &&
            (Seen.LastNeeded.isInvalid() ||
             SM.isBeforeInTranslationUnit(Seen.LastNeeded, Needed)))
          Seen.LastNeeded = Needed;
    }
    Seen.Throws |= isa<CXXThrowExpr>(S);
    const VarDecl *Var =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    const bool FromMacroBody =
        S->getBeginLoc().isMacroID() &&
        SM.getFileLoc(S->getBeginLoc()) == Range.getBegin();
    if (FromMacroBody &&
        (isa<ReturnStmt, GotoStmt, BreakStmt, CXXThisExpr>(S) ||
         (Var && Var->isLocalVarDeclOrParm() &&
          SM.getExpansionLoc(Var->getLocation()) != Range.getBegin())))
      Seen.OnlyIn = &In;
  };
  forEachStmt(Whole, Inspect);
  auto Known = llvm::find_if(Found, [&](const Checker &C) {
    return C.Name == Seen.Name && C.Kind == Seen.Kind &&
           C.OnlyIn == Seen.OnlyIn && C.Scope->Equals(Seen.Scope) &&
           SM.isWrittenInSameFile(C.FirstUse, Seen.FirstUse);
  });
  if (Known == Found.end() && outcomeOf(TU, In, Call).Is == Fate::Used)
    Known = Found.insert(Known, Seen);
  if (Known != Found.end())
    ++Known->Uses;
}

const Checker *Checkers::usableAt(const Body &In, SourceLocation Loc,
                                  const StatusKind &Kind) const {
  const SourceManager &SM = TU.Context.getSourceManager();
  for (const Checker &C : Found) {
    // A header cannot rely on what one of its includers happens to define.
    if (C.Kind != &Kind || (!SM.isWrittenInMainFile(Loc) &&
                            !SM.isWrittenInSameFile(C.FirstUse, Loc)))
      continue;
    if (C.OnlyIn &&
        (C.OnlyIn != &In || SM.isBeforeInTranslationUnit(Loc, C.FirstUse) ||
         In.HasGoto))
      continue;
    const Body *Code = TU.bodyOf(C.Function);
    if (isa<CXXDestructorDecl>(In.Function) &&
        (C.Throws || (Code && Code->Throws)))
      continue;
    if (!C.Scope->Encloses(In.Function) ||
        (C.LastNeeded.isValid() &&
         SM.isBeforeInTranslationUnit(Loc, C.LastNeeded)))
      continue;
    const StringRef Last = StringRef(C.Name).substr(C.Name.rfind(':') + 1);
    if (C.Function ? !declaresSameEntity(C.Function, In.Function)
                   : bool(TU.PP.getMacroDefinitionAtLoc(
                         TU.PP.getIdentifierInfo(Last), Loc)))
      return &C;
  }
  return nullptr;
}

} // namespace clang::tidy::cuda
