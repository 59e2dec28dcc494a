//===--- Unit.cpp - The facts of one translation unit ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Unit.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

Unit::Unit(ASTContext &Context, Preprocessor &PP, ArrayRef<Decl *> Decls,
           BodyLoader Load)
    : Context(Context), PP(PP), Compiled(Build::of(PP)), Load(std::move(Load)) {
  std::vector<Decl *> TopLevel;
  for (Decl *D : Decls) {
    if (auto *Whole = dyn_cast<TranslationUnitDecl>(D))
      llvm::copy_if(Whole->decls(), std::back_inserter(TopLevel),
                    [](const Decl *Top) { return !isLibrary(Top); });
    else
      TopLevel.push_back(D);
  }
  for (const Decl *D : TopLevel)
    collect(D);
  // Collecting a pattern can add its lambdas to the list.
  for (size_t I = 0; I < Patterns.size(); ++I)
    if (!Instantiated.contains(Patterns[I]))
      collectFunction(Patterns[I]);
}

bool Unit::inMainFile(const Decl *D) const {
  const SourceManager &SM = Context.getSourceManager();
  return SM.isWrittenInMainFile(SM.getExpansionLoc(D->getLocation()));
}

void Unit::collect(const Decl *D) {
  if (!D || !Seen.insert(D).second)
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isDefaulted())
      return;
    if (Function->isDependentContext()) {
      if (inMainFile(Function))
        Patterns.push_back(Function);
    } else if (Function->isReferenced() || isKernel(Function) ||
               !runsOnDevice(Function) || inMainFile(Function)) {
      // A header's unused device functions are many, and compiled into nothing.
      collectFunction(Function);
    }
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    collect(Template->getTemplatedDecl());
    for (const FunctionDecl *Instance : Template->specializations())
      collect(Instance->getDefinition());
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    collect(Class->getTemplatedDecl());
    for (const ClassTemplateSpecializationDecl *Instance :
         Class->specializations())
      collect(Instance->getDefinition());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    collect(Friend->getFriendDecl());
  } else if (const auto *Var = dyn_cast<VarDecl>(D)) {
    if (Var->isInvalidDecl() || Var->getDeclContext()->isDependentContext())
      return;
    Globals.push_back(Var);
    if (const CXXRecordDecl *Closure = Var->getType()->getAsCXXRecordDecl();
        Closure && Closure->isLambda())
      collect(Closure);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D)) {
    const auto *Scope = cast<DeclContext>(D);
    if (!isLibrary(D) && (!Scope->isDependentContext() || inMainFile(D)))
      for (const Decl *Member : Scope->decls())
        collect(Member);
  }
}

void Unit::collectFunction(const FunctionDecl *Function) {
  const Body *Index = userBodyOf(Function);
  if (!Index)
    return;
  Functions.push_back(Index);
  HasMain |= Function->isMain();
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Instantiated.insert(Pattern);
  for (const Body::Call &Call : Index->Calls)
    if (Call.Callee)
      Calls[Call.Callee->getCanonicalDecl()].push_back({Index, Call.Site});
  for (const Body::Reference &Ref : Index->References) {
    const auto *Var = dyn_cast<VarDecl>(Ref.To);
    if (Var ? Var->hasGlobalStorage()
            : isa<FunctionDecl>(Ref.To) || Ref.To->getType()->isPointerType())
      References[Ref.To->getCanonicalDecl()].push_back({Index, Ref.Site});
  }
  for (const LambdaExpr *Lambda : Index->Lambdas)
    collect(Lambda->getLambdaClass());
  for (const CXXRecordDecl *Class : Index->Classes)
    collect(Class);
}

const Body *Unit::bodyOf(const FunctionDecl *Function) {
  const FunctionDecl *Definition = nullptr;
  if (Function && Load && !Function->hasBody())
    Load(Function);
  if (!Function || !Function->hasBody(Definition) || !Definition->getBody())
    return nullptr;
  std::unique_ptr<Body> &Slot = Bodies[Definition];
  if (!Slot)
    Slot = std::make_unique<Body>(Definition);
  return Slot.get();
}

const Body *Unit::userBodyOf(const FunctionDecl *Function) {
  return Function && !isLibrary(Function) ? bodyOf(Function) : nullptr;
}

ArrayRef<Site> Unit::callsTo(const FunctionDecl *Function) const {
  auto Found = Calls.find(Function->getCanonicalDecl());
  return Found == Calls.end() ? ArrayRef<Site>() : Found->second;
}

ArrayRef<Site> Unit::referencesTo(const ValueDecl *D) const {
  auto Found = References.find(D->getCanonicalDecl());
  return Found == References.end() ? ArrayRef<Site>() : Found->second;
}

} // namespace clang::tidy::cuda
