//===--- Status.cpp - Where an error status goes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Status.h"
#include "analysis/ast/ForwardWalk.h"
#include "analysis/ast/Storage.h"
#include "analysis/errors/Answers.h"
#include "analysis/errors/LastError.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

std::optional<StatusTest> asStatusTest(const ASTContext &Context,
                                       const Expr *Condition) {
  if (!Condition)
    return std::nullopt;
  const Expr *E = Condition->IgnoreParenImpCasts();
  if (statusKind(E->getType()))
    return StatusTest{E, true};
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot) {
    auto Inner = asStatusTest(Context, Not->getSubExpr());
    return Inner
               ? std::optional(StatusTest{Inner->Subject, !Inner->FailsIfTrue})
               : std::nullopt;
  }
  if (const auto *Compare = dyn_cast<BinaryOperator>(E);
      Compare && Compare->isEqualityOp())
    for (auto [Subject, Other] :
         {std::pair(Compare->getLHS(), Compare->getRHS()),
          std::pair(Compare->getRHS(), Compare->getLHS())})
      if (statusKind(Subject->IgnoreParenImpCasts()->getType()) &&
          constantOf(Context, Other) == 0)
        return StatusTest{Subject->IgnoreParenImpCasts(),
                          Compare->getOpcode() == BO_NE};
  return std::nullopt;
}

bool handlesFailure(const Body &In, const Stmt *S) {
  const ASTContext &Context = In.Function->getASTContext();
  for (const Stmt *Parent = In.parent(S); Parent;
       Parent = In.parent(S = Parent))
    if (const auto *If = dyn_cast<IfStmt>(Parent);
        If && If->getThen() == S && If->getCond()) {
      const auto Test = asStatusTest(Context, If->getCond());
      return Test ? Test->FailsIfTrue
                  : anyStmt(If->getCond(),
                            [](const Stmt *Part) {
                              return isa<Expr>(Part) &&
                                     statusKind(cast<Expr>(Part)->getType());
                            }) &&
                        isa<UnaryOperator, BinaryOperator>(
                            If->getCond()->IgnoreParenImpCasts());
    }
  return false;
}

static bool isInAssert(const ASTContext &Context, const Expr *E) {
  return enclosingMacro(Context, E->getEndLoc(), "assert").isValid();
}

/// The macro that the user wrote around \p E, if \p E is one of its arguments.
static StringRef macroAround(const ASTContext &Context, const Expr *E) {
  const SourceManager &SM = Context.getSourceManager();
  if (!SM.isMacroArgExpansion(E->getEndLoc()) ||
      SM.getFileLoc(E->getEndLoc()) != SM.getSpellingLoc(E->getEndLoc()))
    return "";
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(SM.getExpansionLoc(E->getEndLoc())), SM,
      Context.getLangOpts());
}

static bool looksLikeCheck(StringRef Name) {
  auto Has = [&](StringRef Word) { return Name.contains_insensitive(Word); };
  return (Has("check") || Has("safe") || Has("verify") || Has("assert")) &&
         !Has("uncheck") && !Has("no_check") && !Has("nocheck") &&
         !Has("ignore") && !Has("unsafe");
}

/// Follows the value that \p Source stores in \p Var until it is read or lost.
static Outcome outcomeInVariable(const Body &In, const VarDecl *Var,
                                 const Expr *Source, const Stmt *Store) {
  if (!Var->hasLocalStorage() || Var->getType()->isReferenceType() ||
      Var->getDeclContext() != In.Function || !In.isSound())
    return {};
  const ASTContext &Context = Var->getASTContext();
  llvm::SmallPtrSet<const Stmt *, 8> Reads;
  for (const Expr *Use : In.usesOf(Var)) {
    const Stmt *User = In.user(Use);
    if (User && isa<BinaryOperator>(User) &&
        cast<BinaryOperator>(User)->getOpcode() == BO_Assign &&
        assignedBy(User) == Use)
      continue;
    if (!isOnlyRead(In, Use) ||
        cast<DeclRefExpr>(Use)->refersToEnclosingVariableOrCapture() ||
        !isa<ImplicitCastExpr, ParenExpr>(In.parent(Use)))
      return {};
    Reads.insert(Use);
  }
  Outcome Result{Fate::NeverRead, Var->getNameAsString(), {}};
  const auto Start = In.pointOf(Source);
  if (!Start || (Reads.empty() && Var->hasAttr<UnusedAttr>()))
    return {};
  auto Visit = [&](const CFGStmt &Element) {
    const Stmt *S = Element.getStmt();
    if (Reads.contains(S)) {
      if (!isInAssert(Context, cast<Expr>(S)))
        return Walk::Stop;
      Result = {Fate::OnlyAsserted, Result.By, S->getBeginLoc()};
    } else if (S != Store && variableOf(assignedBy(S)) == Var) {
      if (Result.Is == Fate::NeverRead)
        Result = {Fate::Overwritten, Result.By, S->getBeginLoc()};
      return Walk::EndPath;
    }
    return Walk::On;
  };
  if (!Reads.empty() && !walkForward(*Start, Visit))
    return {};
  return Result;
}

Outcome outcomeOf(Unit &TU, const Body &In, const Expr *E, unsigned Depth) {
  const ASTContext &Context = TU.Context;
  const Expr *const Source = E;
  if (isInAssert(Context, E))
    return {Fate::OnlyAsserted};
  const StringRef Macro = macroAround(Context, E);
  Outcome Dropped = Macro.empty()
                        ? Outcome{Fate::Dropped}
                        : Outcome{Fate::DroppedByWrapper, Macro.str()};
  for (;;) {
    if (In.isStatement(E))
      return Dropped;
    const Stmt *User = In.user(E);
    if (const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(User);
        Cast && Cast->getCastKind() == CK_ToVoid)
      return Cast->getBeginLoc().isMacroID() && looksLikeCheck(Macro)
                 ? Dropped
                 : Outcome();
    if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(User)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Var = dyn_cast<VarDecl>(D);
            Var && Var->getInit() &&
            Var->getInit()->IgnoreParenImpCasts() == E &&
            Var->getType()->isScalarType())
          return outcomeInVariable(In, Var, Source, nullptr);
      return {};
    }
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (Binary && Binary->getOpcode() == BO_Assign) {
      const VarDecl *Var = isa<DeclRefExpr>(Binary->getLHS()->IgnoreParens())
                               ? variableOf(Binary->getLHS())
                               : nullptr;
      return Var && In.isStatement(Binary)
                 ? outcomeInVariable(In, Var, Source, Binary)
                 : Outcome();
    }
    if (Call && !isa<CXXOperatorCallExpr>(Call)) {
      // A checker is judged by what it does with its parameter.
      const Body *Checker =
          Depth < 4 ? TU.userBodyOf(Call->getDirectCallee()) : nullptr;
      const unsigned Index =
          llvm::find_if(
              Call->arguments(),
              [&](const Expr *A) { return A->IgnoreParenImpCasts() == E; }) -
          Call->arguments().begin();
      if (!Checker || Index >= Checker->Function->getNumParams() ||
          !Checker->isSound() || TU.get<LastErrors>().reads(Checker->Function))
        return {};
      const auto Uses = Checker->usesOf(Checker->Function->getParamDecl(Index));
      const std::string Name = Checker->Function->getNameAsString();
      if (Uses.empty() && !looksLikeCheck(Name) && !looksLikeCheck(Macro) &&
          (StringRef(Name).contains_insensitive("ignore") ||
           StringRef(Name).contains_insensitive("unused")))
        return {};
      Dropped = {Fate::DroppedByWrapper, Name,
                 Checker->Function->getLocation()};
      bool Returned = false;
      for (const Expr *Use : Uses) {
        if (isa_and_nonnull<ReturnStmt>(Checker->user(Use)))
          Returned = true;
        else if (outcomeOf(TU, *Checker, Use, Depth + 1).Is == Fate::Used)
          return {};
      }
      if (!Returned)
        return Dropped;
    } else if (Binary && Binary->isCommaOp()) {
      if (Binary->getLHS()->IgnoreParenImpCasts() == E)
        return Dropped;
    } else if (!Choice || Choice->getCond()->IgnoreParenImpCasts() == E) {
      return {};
    }
    E = cast<Expr>(User);
  }
}

namespace {

/// Tells a wrapper that passes failures on from one that deals with them.
class Wrappers {
public:
  explicit Wrappers(Unit &TU) : TU(TU) {}

  bool mayFail(const FunctionDecl *Function) {
    if (llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
          return statusKind(P->getType().getNonReferenceType());
        }))
      return false;
    const Body *Code = TU.userBodyOf(Function);
    if (!Code)
      return !hasRole(Function, Role::LastError) &&
             !hasRole(Function, Role::Poll);
    if (auto [Entry, IsNew] = MayFail.try_emplace(Code, false); !IsNew)
      return Entry->second;
    // A flag may choose between checking the status and returning it.
    for (const ParmVarDecl *Flag : Code->Function->parameters())
      if (Flag->getType()->isBooleanType() &&
          llvm::any_of(Code->Branches, [&](const IfStmt *If) {
            return mentions(If->getCond(), Flag) &&
                   anyStmt(If->getThen(),
                           [](const Stmt *S) { return isa<ReturnStmt>(S); });
          }))
        return false;
    const bool Stops =
        Code->Throws || llvm::any_of(Code->Calls, [](const Body::Call &C) {
          return C.Callee && C.Callee->isNoReturn();
        });
    const bool Result =
        llvm::any_of(Code->Returns, [&](const ReturnStmt *Return) {
          const Expr *Returned =
              Return->getRetValue()
                  ? Return->getRetValue()->IgnoreParenImpCasts()
                  : nullptr;
          if (const auto *Call = dyn_cast_or_null<CallExpr>(Returned);
              Call && calleeOf(Call))
            return hasRole(calleeOf(Call), Role::LastError) ||
                   mayFail(calleeOf(Call));
          const auto Constant = constantOf(TU.Context, Returned);
          return Constant ? *Constant != 0 : !Stops;
        });
    return MayFail[Code] = Result;
  }

  bool onlyReleases(const FunctionDecl *Function) {
    const Body *Code = TU.userBodyOf(Function);
    if (!Code)
      return isReleaseApi(Function);
    auto Calls = llvm::make_filter_range(Code->Calls, [](const Body::Call &C) {
      return C.Callee && statusKind(C.Callee->getReturnType());
    });
    return !Calls.empty() && llvm::all_of(Calls, [](const Body::Call &C) {
      return isReleaseApi(C.Callee);
    });
  }

private:
  Unit &TU;
  llvm::DenseMap<const Body *, bool> MayFail;
};

} // namespace

/// Finds the calls that a checking macro took and left out, from its text.
static void findCompiledOut(Unit &TU, const Body &In, SourceRange Text,
                            std::vector<LostStatus> &Lost) {
  StringRef Macro;
  forEachRawToken(
      TU.Context, Text.getBegin(), Text.getEnd(), [&](const Token &T) {
        if (T.is(tok::raw_identifier) && Macro.empty() &&
            looksLikeCheck(T.getRawIdentifier()) &&
            TU.PP.getIdentifierInfo(T.getRawIdentifier())->hadMacroDefinition())
          Macro = T.getRawIdentifier();
        if (T.isNot(tok::raw_identifier) || Macro.empty())
          return;
        for (const NamedDecl *D : TU.Context.getTranslationUnitDecl()->lookup(
                 TU.PP.getIdentifierInfo(T.getRawIdentifier()))) {
          const FunctionDecl *Function = D->getAsFunction();
          const StatusKind *Kind =
              Function ? statusKind(Function->getReturnType()) : nullptr;
          if (Kind && !hasRole(Function, Role::LastError) &&
              !hasRole(Function, Role::Poll))
            return Lost.push_back({&In,
                                   nullptr,
                                   T.getLocation(),
                                   T.getRawIdentifier().str(),
                                   Kind,
                                   {Fate::CompiledOut, Macro.str()}});
        }
      });
}

std::vector<LostStatus> lostStatuses(Unit &TU) {
  std::vector<LostStatus> Lost;
  Wrappers Judge(TU);
  for (const Body *Code : TU.functions()) {
    if (!runsOnHost(Code->Function))
      continue;
    for (const Body::Call &Made : Code->Calls) {
      const auto *Call = dyn_cast<CallExpr>(Made.Site);
      const StatusKind *Kind = Call && Made.Callee && Made.Live
                                   ? statusKind(Made.Callee->getReturnType())
                                   : nullptr;
      if (!Kind ||
          (isa<CXXOperatorCallExpr>(Call) &&
           Made.Callee->getOverloadedOperator() != OO_Call) ||
          isa<CXXConversionDecl>(Made.Callee) || Call->containsErrors() ||
          (!Call->getDirectCallee() && !isLibrary(Made.Callee)))
        continue;
      const Outcome What = outcomeOf(TU, *Code, Call);
      // A cudaGetLastError() that is bare, or that follows a failure, clears
      // the error on purpose.
      const bool ReadsError = hasRole(Made.Callee, Role::LastError);
      if (What.Is == Fate::Used ||
          (ReadsError
               ? What.Is == Fate::Dropped || What.Is == Fate::OnlyAsserted ||
                     handlesFailure(*Code, Call)
               : !Judge.mayFail(Made.Callee)))
        continue;
      if (What.Is == Fate::Dropped && isFailureAnAnswer(*Code, Call))
        continue;
      const bool IsRuntimeApi = Kind->isRuntime() && isLibrary(Made.Callee) &&
                                apiName(Made.Callee).starts_with("cuda");
      if (IsRuntimeApi && !ReadsError &&
          TU.get<LastErrors>().isReadNext(*Code, Call))
        continue;
      const std::string Name = isLibrary(Made.Callee)
                                   ? apiName(Made.Callee).str()
                                   : Made.Callee->getNameAsString();
      Lost.push_back({Code, Call, Call->getBeginLoc(), Name, Kind, What,
                      Judge.onlyReleases(Made.Callee)});
    }
    for (SourceRange Text : Code->EmptyMacros)
      findCompiledOut(TU, *Code, Text, Lost);
  }
  return Lost;
}

} // namespace clang::tidy::cuda
