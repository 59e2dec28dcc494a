//===--- Names.cpp - What a name means at a place -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Names.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::tidy::cuda {

/// Bounds chains of macros, base classes and using-directives.
static constexpr unsigned MaxDepth = 8;

bool Names::isBefore(SourceLocation A, SourceLocation B) const {
  const SourceManager &SM = TU.Context.getSourceManager();
  return A.isInvalid() || !SM.isBeforeInTranslationUnit(SM.getExpansionLoc(B),
                                                        SM.getExpansionLoc(A));
}

const llvm::StringMap<SmallVector<Names::Local, 1>> &
Names::localsOf(const Body &Code) {
  const auto [Entry, IsNew] = Locals.try_emplace(&Code);
  auto &ByName = Entry->second;
  if (IsNew)
    forEachStmt(Code.Function->getBody(), [&](const Stmt *S) {
      const Stmt *Scope = isa<DeclStmt>(S) ? Code.parent(S) : nullptr;
      while (isa_and_nonnull<SwitchCase, LabelStmt>(Scope))
        Scope = Code.parent(Scope);
      if (!Scope)
        return;
      auto Add = [&](const NamedDecl *D) {
        ByName[nameOf(D)].push_back({D, Scope->getEndLoc()});
      };
      for (const Decl *D : cast<DeclStmt>(S)->decls()) {
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          Add(Named);
        if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
          llvm::for_each(Enum->enumerators(), Add);
        else if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
          llvm::for_each(Parts->bindings(), Add);
      }
    });
  return ByName;
}

void Names::findLocal(const FunctionDecl *Function, SourceLocation Loc,
                      StringRef Name, Decls &Found) {
  auto InScope = [&](const Local &L) {
    return isBefore(L.Declared->getLocation(), Loc) &&
           isBefore(Loc, L.ScopeEnd);
  };
  const Body *Code = TU.bodyOf(Function);
  if (Code)
    for (const Local &L : localsOf(*Code).lookup(Name))
      if (InScope(L))
        Found = {L.Declared};
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (Found.empty() && nameOf(Parameter) == Name &&
        isBefore(Parameter->getLocation(), Loc))
      Found = {Parameter};
  if (Code && Found.empty())
    for (const Local &L : localsOf(*Code).lookup(""))
      if (const auto *Using = dyn_cast<UsingDirectiveDecl>(L.Declared);
          Using && InScope(L))
        findMember(Using->getNominatedNamespace(), Loc, Name, Found);
}

void Names::findMember(const DeclContext *Scope, SourceLocation Loc,
                       StringRef Name, Decls &Found, unsigned Depth) {
  if (!Scope || Scope->isTransparentContext() || Depth > MaxDepth)
    return;
  const size_t Before = Found.size();
  for (const NamedDecl *D : Scope->lookup(TU.PP.getIdentifierInfo(Name)))
    if (!Scope->isFileContext() ||
        isBefore(D->getCanonicalDecl()->getLocation(), Loc))
      Found.push_back(D);
  if (Scope->isFileContext() && TU.Context.getLangOpts().CPlusPlus)
    for (const UsingDirectiveDecl *Using : Scope->using_directives())
      if (isBefore(Using->getLocation(), Loc))
        findMember(Using->getNominatedNamespace(), Loc, Name, Found, Depth + 1);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
      Class && Class->hasDefinition() && Found.size() == Before)
    for (const CXXBaseSpecifier &Base : Class->bases())
      findMember(Base.getType()->getAsCXXRecordDecl(), Loc, Name, Found,
                 Depth + 1);
}

static const TemplateParameterList *parametersOf(const DeclContext *Scope) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
    return (Function->isTemplateInstantiation() ? patternOf(Function)
                                                : Function)
        ->getDescribedTemplateParams();
  const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
  if (Class && Class->getTemplateInstantiationPattern())
    Class = Class->getTemplateInstantiationPattern();
  return Class ? Class->getDescribedTemplateParams() : nullptr;
}

Names::Decls Names::lookup(Place At, StringRef Path) {
  if (Path.consume_front("::"))
    At.Scope = TU.Context.getTranslationUnitDecl();
  auto [Name, Rest] = Path.split("::");
  Decls Found;
  for (const DeclContext *Scope = At.Scope; Scope && Found.empty();
       Scope = Scope->getParent()) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      findLocal(Function, At.Loc, Name, Found);
    else
      findMember(Scope, At.Loc, Name, Found);
    if (const auto *Parameters = Found.empty() ? parametersOf(Scope) : nullptr)
      llvm::copy_if(*Parameters, std::back_inserter(Found),
                    [&](const NamedDecl *D) { return nameOf(D) == Name; });
  }
  while (!Rest.empty() && !Found.empty()) {
    const NamedDecl *Outer = Found.front()->getUnderlyingDecl();
    const auto *Alias = dyn_cast<TypedefNameDecl>(Outer);
    std::tie(Name, Rest) = Rest.split("::");
    Found.clear();
    findMember(Alias ? Alias->getUnderlyingType()->getAsTagDecl()
                     : dyn_cast<DeclContext>(Outer),
               At.Loc, Name, Found);
  }
  return Found;
}

const MacroInfo *Names::macroAt(SourceLocation Loc, StringRef Name) const {
  return TU.PP
      .getMacroDefinitionAtLoc(
          TU.PP.getIdentifierInfo(Name),
          TU.Context.getSourceManager().getExpansionLoc(Loc))
      .getMacroInfo();
}

bool Names::agree(ArrayRef<Token> Words, Place From, Place To, unsigned Depth) {
  // An instantiation's declarations are copies, in the same places.
  auto Meaning = [&](Place At, StringRef Name) {
    return llvm::map_to_vector(lookup(At, Name), [](const NamedDecl *D) {
      return D->getUnderlyingDecl()->getCanonicalDecl()->getLocation();
    });
  };
  for (const auto &[Index, Word] : llvm::enumerate(Words)) {
    if (!Word.isAnyIdentifier())
      continue;
    const StringRef Name = Word.is(tok::raw_identifier)
                               ? Word.getRawIdentifier()
                               : Word.getIdentifierInfo()->getName();
    const MacroInfo *Macro = macroAt(From.Loc, Name);
    const bool IsMember =
        Index &&
        Words[Index - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
    if (Macro != macroAt(To.Loc, Name) ||
        (Macro ? Macro->isBuiltinMacro() || Depth > MaxDepth ||
                     !agree(Macro->tokens(), From, To, Depth + 1)
               : !IsMember && Meaning(From, Name) != Meaning(To, Name)))
      return false;
  }
  return true;
}

bool Names::meansTheSame(SourceRange Text, const DeclContext *Scope, Place To) {
  const CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Text), TU.Context.getSourceManager(),
      TU.Context.getLangOpts());
  SmallVector<Token, 8> Words;
  forEachRawToken(TU.Context, Chars.getBegin(), Chars.getEnd(),
                  [&](const Token &T) { Words.push_back(T); });
  return Chars.isValid() && agree(Words, {Scope, Chars.getBegin()}, To, 0);
}

} // namespace clang::tidy::cuda
