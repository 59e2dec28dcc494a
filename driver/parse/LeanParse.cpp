//===--- LeanParse.cpp - Parses no more library code than matters ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/LeanParse.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Sema.h"

namespace clang::tidy::cuda::driver {
static bool isLibrary(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

bool isBodyIrrelevant(const Decl &Function, const Compile &Command) {
  if (!isLibrary(Function))
    return false;
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  StringRef File = SM.getFilename(SM.getExpansionLoc(Function.getLocation()));
  // Containers and algorithms call back into the user's templates. These do
  // not.
  static constexpr StringRef SelfContained[] = {
      "basic_string", "string_view", "char_traits", "charconv", "stream",
      "basic_ios",    "locale",      "codecvt",     "tr1/",     "specfun",
      "complex",      "valarray",    "random",      "regex",    "chrono",
      "fs_",          "pstl/"};
  if (Function.isTemplated()) {
    StringRef Standard = File.rsplit("/c++/").second;
    return llvm::any_of(
        SelfContained, [&](StringRef Part) { return Standard.contains(Part); });
  }
  if (File.contains("/c++/") || File.contains("/clang/include/") ||
      File.contains("/bits/"))
    return true;
  // These hold barriers, shared storage and wrappers of runtime calls.
  for (StringRef Part :
       {"/cooperative_groups", "/cub/", "/thrust/", "/cuda_runtime.h"})
    if (File.contains(Part))
      return false;
  return llvm::any_of(Command.ToolkitDirs, [&](StringRef Directory) {
    return Directory != "/usr/include" && isWithin(File, Directory);
  });
}

namespace {

/// Finds, in template arguments, a type through which library code could
/// instantiate a template of the user's: a functor, say, or a generic lambda.
class UserTemplateFinder {
public:
  bool reaches(const FunctionDecl &Function) {
    const TemplateArgumentList *Arguments =
        Function.getTemplateSpecializationArgs();
    return (Arguments && reaches(Arguments->asArray())) ||
           reaches(Function.getDeclContext());
  }

private:
  bool reaches(ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &A) {
      switch (A.getKind()) {
      case TemplateArgument::Type:
        return reaches(A.getAsType());
      case TemplateArgument::Pack:
        return reaches(A.pack_elements());
      case TemplateArgument::Template: {
        const TemplateDecl *Template = A.getAsTemplate().getAsTemplateDecl();
        return Template && !isLibrary(*Template);
      }
      default:
        return false;
      }
    });
  }

  bool reaches(QualType Type) {
    while (!Type->getPointeeType().isNull())
      Type = Type->getPointeeType();
    const CXXRecordDecl *Record =
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return Record && reaches(static_cast<const DeclContext *>(Record));
  }

  bool reaches(const DeclContext *Scope) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      return reaches(*Function);
    const auto *Record = dyn_cast<CXXRecordDecl>(Scope);
    if (!Record)
      return false;
    if (auto [Entry, IsNew] = Known.try_emplace(Record, false); !IsNew)
      return Entry->second;
    const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record);
    bool Found = (Special && reaches(Special->getTemplateArgs().asArray())) ||
                 (isLibrary(*Record) ? reaches(Record->getDeclContext())
                                     : hasTemplates(*Record));
    return Known[Record] = Found;
  }

  bool hasTemplates(const CXXRecordDecl &Record) {
    if (!Record.hasDefinition())
      return false;
    auto IsTemplate = [&](const Decl *Member) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Member);
      const auto *Field = dyn_cast<FieldDecl>(Member);
      return isa<FunctionTemplateDecl, FriendDecl>(Member) ||
             (Field && reaches(Field->getType())) ||
             (Method && Method->getInstantiatedFromMemberFunction() &&
              !Method->isDefined());
    };
    return llvm::any_of(Record.getDefinition()->decls(), IsTemplate) ||
           llvm::any_of(Record.bases(), [&](const CXXBaseSpecifier &Base) {
             return reaches(Base.getType());
           });
  }

  llvm::DenseMap<const CXXRecordDecl *, bool> Known;
};

class Instantiator {
public:
  explicit Instantiator(Sema &S) : S(S) {}

  /// Takes what can wait out of Sema's queue.
  void defer() {
    llvm::erase_if(S.PendingInstantiations,
                   [&](const auto &Entry) { return canWait(Entry.first); });
    forgetDeferred();
  }

  /// Works off the queue one step at a time, since Sema would follow every
  /// call without asking.
  void drain() {
    while (S.DefineUsedVTables(), !S.PendingInstantiations.empty()) {
      for (auto [Value, At] : std::exchange(S.PendingInstantiations, {})) {
        if (auto *Function = dyn_cast<FunctionDecl>(Value)) {
          if (!canWait(Function))
            S.InstantiateFunctionDefinition(At, Function, /*Recursive=*/false,
                                            /*DefinitionRequired=*/false,
                                            /*AtEndOfTU=*/true);
        } else if (auto *Variable = cast<VarDecl>(Value);
                   !Variable->getMostRecentDecl()->isInvalidDecl() &&
                   isTemplateInstantiation(
                       Variable->getMostRecentDecl()
                           ->getTemplateSpecializationKindForInstantiation())) {
          S.InstantiateVariableDefinition(At, Variable, /*Recursive=*/false,
                                          /*DefinitionRequired=*/false,
                                          /*AtEndOfTU=*/true);
        }
      }
    }
    forgetDeferred();
  }

private:
  bool canWait(const ValueDecl *Value) {
    const auto *Function = dyn_cast<FunctionDecl>(Value);
    const FunctionDecl *Pattern =
        Function ? Function->getTemplateInstantiationPattern() : nullptr;
    return Pattern && isLibrary(*Pattern) &&

           !Finder.reaches(*Function);
  }

  /// Sema would complain that they are used but not defined.
  void forgetDeferred() {
    S.UndefinedButUsed.remove_if(
        [](const auto &Entry) { return isLibrary(*Entry.first); });
  }

  Sema &S;
  UserTemplateFinder Finder;
};

} // namespace

void parseLean(CompilerInstance &Compiler) {
  Compiler.createSema(Compiler.getPreprocessor().TUKind, nullptr);
  Sema &S = Compiler.getSema();
  Parser P(S.getPreprocessor(), S, /*SkipFunctionBodies=*/true);
  S.getPreprocessor().EnterMainSourceFile();
  if (!S.getPreprocessor().getCurrentLexer())
    return;
  P.Initialize();
  EnterExpressionEvaluationContext Evaluated(
      S, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  S.ActOnStartOfTranslationUnit();

  auto State = Sema::ModuleImportState::FirstDecl;
  Parser::DeclGroupPtrTy Group;
  for (bool Done = false; !Done;) {
    if (P.getCurToken().is(tok::eof)) {
      // A prefix hands its queue on: what follows may change what it means.
      if (S.TUKind == TU_Prefix) {
        Instantiator(S).defer();
      } else {
        SmallVector<Sema::PendingImplicitInstantiation> Inherited;
        if (ExternalSemaSource *Prefix = S.getExternalSource())
          Prefix->ReadPendingInstantiations(Inherited);
        S.PendingInstantiations.insert(S.PendingInstantiations.begin(),
                                       Inherited.begin(), Inherited.end());
        Instantiator(S).drain();
      }
    }
    Done = P.ParseTopLevelDecl(Group, State);
  }
  // Loading these would load every function with a body.
  S.DeclsToCheckForDeferredDiags.remove_if(
      [](const Decl *D) { return isLibrary(*D); });
  S.TUScope = P.getCurScope();
  S.getASTConsumer().HandleTranslationUnit(S.getASTContext());
}

void loadBody(Sema &S, const FunctionDecl &Function) {
  if (!Function.isImplicitlyInstantiable() || !Function.isUsed() ||
      Function.isDependentContext())
    return;
  DiagnosticsEngine &Diagnostics = S.getDiagnostics();
  bool WasSuppressed = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  SourceLocation At = Function.getPointOfInstantiation();
  S.InstantiateFunctionDefinition(At.isValid() ? At : Function.getLocation(),
                                  const_cast<FunctionDecl *>(&Function));
  Diagnostics.setSuppressAllDiagnostics(WasSuppressed);
}

std::vector<Decl *> parsedUserDecls(ASTContext &Context) {
  std::vector<Decl *> Found;
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (!D->isFromASTFile() && D->getLocation().isValid() && !isLibrary(*D))
      Found.push_back(D);
  return Found;
}

} // namespace clang::tidy::cuda::driver
