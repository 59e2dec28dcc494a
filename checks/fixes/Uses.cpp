//===--- Uses.cpp - The uses that a rewrite must answer for ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/Uses.h"
#include "analysis/ast/Directives.h"
#include "analysis/ast/Names.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace clang::tidy::cuda {

namespace {
/// Unlike a walk over statements, it also looks into types and declarations.
struct MentionFinder : ConstDynamicRecursiveASTVisitor {
  bool VisitDeclRefExpr(const DeclRefExpr *Ref) override {
    Mentions.push_back(Ref);
    return true;
  }
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    if (E->getKind() == UETT_SizeOf)
      forEachStmt(E, [&](const Stmt *Part) { Measured.insert(Part); });
    return true;
  }
  std::vector<const DeclRefExpr *> Mentions;
  llvm::DenseSet<const Stmt *> Measured;
};
} // namespace

bool allUsesAreVisible(Unit &TU, const Body &In, const VarDecl *Var,
                       bool KeepsSize) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const Stmt *Whole = In.Function->getBody();
  if (!In.isSound() || Whole->getBeginLoc().isMacroID())
    return false;
  MentionFinder Finder;
  Finder.TraverseDecl(In.Function);
  const llvm::SmallPtrSet<const Expr *, 8> Uses(llvm::from_range,
                                                In.usesOf(Var));
  llvm::DenseSet<SourceLocation> Known{Var->getLocation()};
  for (const DeclRefExpr *Ref : Finder.Mentions) {
    if (Ref->getDecl() == Var && !Uses.contains(Ref) &&
        !(KeepsSize && Finder.Measured.contains(Ref)))
      return false;
    Known.insert(SM.getSpellingLoc(Ref->getLocation()));
  }
  for (const Body::Reference &Ref : In.References)
    Known.insert(SM.getSpellingLoc(Ref.Site->getExprLoc()));
  for (const VarDecl *Local : In.Locals)
    Known.insert(Local->getLocation());

  auto &Macros = TU.get<Directives>();
  auto MayUse = [&](const Directives::Definition &D) {
    return Macros.varies(D.Name) && llvm::any_of(D.Words, [&](StringRef Word) {
             return Word.contains("decltype") || Word.contains("typeof") ||
                    (Word == nameOf(Var) &&
                     !llvm::is_contained(D.Parameters, Word));
           });
  };
  llvm::DenseSet<StringRef> Words;
  return !anyRawToken(TU.Context, Whole->getBeginLoc(), Whole->getEndLoc(),
                      [&](const Token &T) {
                        if (T.isNot(tok::raw_identifier))
                          return false;
                        const StringRef Word = T.getRawIdentifier();
                        return Word == nameOf(Var)
                                   ? !Known.contains(T.getLocation())
                                   : Words.insert(Word).second &&
                                         Macros.anyExpansion(Word, MayUse);
                      });
}

bool isSpellingObserved(Unit &TU, const Expr *E) {
  const SourceManager &SM = TU.Context.getSourceManager();
  // From the innermost expansion outwards, each macro that was handed the text.
  for (SourceLocation Loc = E->getBeginLoc(); Loc.isMacroID();
       Loc = SM.getImmediateMacroCallerLoc(Loc)) {
    if (!SM.isMacroArgExpansion(Loc))
      continue;
    const SourceLocation Parameter =
        SM.getImmediateExpansionRange(Loc).getBegin();
    const StringRef Name =
        Lexer::getImmediateMacroName(Parameter, SM, TU.Context.getLangOpts());
    const MacroInfo *Macro = TU.get<Names>().macroAt(Loc, Name);
    if (!Macro || TU.get<Directives>().varies(Name) ||
        llvm::any_of(Macro->tokens(),
                     [](const Token &T) {
                       return T.isOneOf(tok::hash, tok::hashhash);
                     }) ||
        TU.get<Directives>().anyExpansion(
            Name, [](const Directives::Definition &D) {
              return llvm::is_contained(D.Words, "#");
            }))
      return true;
  }
  return false;
}

SmallVector<const Body *, 2> instancesOf(Unit &TU, const Body &Pattern) {
  SmallVector<const Body *, 2> All;
  if (const FunctionTemplateDecl *Template =
          Pattern.Function->getDescribedFunctionTemplate())
    for (const FunctionDecl *Instance : Template->specializations())
      if (const Body *Code = TU.bodyOf(Instance))
        All.push_back(Code);
  if (All.empty())
    All.push_back(&Pattern);
  return All;
}

} // namespace clang::tidy::cuda
