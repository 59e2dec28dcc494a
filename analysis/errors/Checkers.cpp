//===--- Checkers.cpp - The project's way to check a call -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Checkers.h"
#include "analysis/ast/Names.h"
#include "analysis/errors/Status.h"
#include "llvm/Support/Regex.h"
#include <algorithm>

namespace clang::tidy::cuda {

Checkers::Checkers(Unit &TU) : TU(TU) {
  for (const Body *Code : TU.functions())
    for (const Body::Call &Made : Code->Calls)
      if (const StatusKind *Kind =
              Made.Callee && isa<CallExpr>(Made.Site) && isLibrary(Made.Callee)
                  ? statusKind(Made.Callee->getReturnType())
                  : nullptr)
        observe(*Code, cast<CallExpr>(Made.Site), *Kind);
  llvm::stable_sort(Found, [](const Candidate &A, const Candidate &B) {
    return A.Uses > B.Uses;
  });
}

void Checkers::observe(const Body &In, const CallExpr *Call,
                       const StatusKind &Kind) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const SourceLocation Close = Call->getRParenLoc();
  if (Close.isMacroID() && SM.getFileLoc(Close) != SM.getSpellingLoc(Close))
    return;
  Candidate Seen{.Kind = &Kind};
  bool IsArgument = false;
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
    IsArgument = Outer->getDirectCallee();
  }
  if (!Whole || (Close.isFileID() && !IsArgument) || isa<DeclStmt>(Whole) ||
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

  auto Known = llvm::find_if(Found, [&](const Candidate &C) {
    return C.Name == Seen.Name && C.Kind == Seen.Kind;
  });
  if (Known == Found.end())
    Known = Found.insert(Known, Seen);
  ++Known->Uses;
  Known->UsedIn.try_emplace(&In, Range.getBegin());
  Known->UsedUnder.emplace(SM.getFileID(Range.getBegin()),
                           TU.get<Directives>().conditionsAt(Range.getBegin()));
}

/// All that is defined like a checker.
std::vector<Checkers::Candidate> Checkers::findUnused() {
  std::vector<Candidate> Defined;
  for (const auto &[Name, All] : TU.get<Directives>().definitions())
    if (const Directives::Definition &D = *All.front();
        D.Parameters.size() == 1 &&
        (llvm::is_contained(D.Words, "if") ||
         llvm::any_of(D.Words, [](StringRef Word) {
           return Word == "__LINE__" || Word.contains_insensitive("check");
         })))
      Defined.push_back({Name.str()});
  for (const Body *Code : TU.functions())
    if (const FunctionDecl *Function = Code->Function;
        Function->getMinRequiredArguments() == 1 && Function->getIdentifier() &&
        !isa<CXXMethodDecl>(Function) &&
        statusKind(Function->getParamDecl(0)->getType()))
      Defined.push_back({Function->getNameAsString()});
  return Defined;
}

bool Checkers::hasStyle(const StatusKind &Kind) const {
  return llvm::any_of(Found,
                      [&](const Candidate &C) { return C.Kind == &Kind; });
}

static StringRef lastName(StringRef Path) {
  return Path.substr(Path.rfind(':') + 1);
}

const CheckerShape &Checkers::shapeAt(const Candidate &C, SourceLocation Loc) {
  const auto [Entry, IsNew] = Shapes.try_emplace(
      {C.Name, C.Extra, TU.get<Names>().macroAt(Loc, lastName(C.Name))});
  if (IsNew)
    Entry->second = shapeOf(TU, C.Name, llvm::count(C.Extra, ','), Loc);
  return Entry->second;
}

/// Whether every build that compiles \p Loc has the checker. A file cannot rely
/// on what its includers define, unless it does so already.
bool Checkers::isAlwaysThere(const Candidate &C, const Body &In,
                             SourceLocation Loc) {
  auto &Text = TU.get<Directives>();
  const FileID File = TU.Context.getSourceManager().getFileID(Loc);
  const MacroInfo *Macro = TU.get<Names>().macroAt(Loc, lastName(C.Name));
  const Names::Decls Functions =
      TU.get<Names>().lookup({In.Function, Loc}, C.Name);
  if (!Macro && Functions.empty())
    return false;
  return llvm::any_of(C.UsedUnder,
                      [&](const auto &Use) {
                        return Use.first == File &&
                               std::ranges::includes(Text.conditionsAt(Loc),
                                                     Use.second);
                      }) ||
         Text.reaches(
             Loc, Macro ? Macro->getDefinitionLoc()
                        : Functions.front()->getCanonicalDecl()->getLocation());
}

bool Checkers::mayCall(const FunctionDecl *From, const Body &To) {
  const Body *Start = TU.userBodyOf(From);
  if (!Start)
    return false;
  llvm::SetVector<const Body *> &Reached = Callees[Start];
  if (Reached.insert(Start))
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      for (const Body::Call &Made : Reached[Next]->Calls)
        if (const Body *Code = TU.userBodyOf(Made.Callee))
          Reached.insert(Code);
  return Reached.contains(&To) ||
         Reached.contains(TU.bodyOf(patternOf(To.Function)));
}

/// Whether the names in the checker are in sight, and lead not back to \p In.
bool Checkers::findsItsNames(const Candidate &C, const CheckerShape &Shape,
                             const Body &In, SourceLocation Loc) {
  return llvm::all_of(Shape.Needed.keys(), [&](StringRef Path) {
    const Names::Decls Meant = TU.get<Names>().lookup({In.Function, Loc}, Path);
    return !Meant.empty() && llvm::none_of(Meant, [&](const NamedDecl *D) {
      const bool IsLocal =
          isa<VarDecl, FieldDecl>(D) &&
          !D->getDeclContext()->getRedeclContext()->isFileContext();
      // A local must be the very one that a use nearby means.
      const auto Use = C.UsedIn.find(&In);
      return (IsLocal && (Use == C.UsedIn.end() ||
                          Meant != TU.get<Names>().lookup(
                                       {In.Function, Use->second}, Path))) ||
             mayCall(D->getAsFunction(), In);
    });
  });
}

/// Whether the functions that the status goes to are checkers for \p Kind.
bool Checkers::delegatesCheck(const Candidate &C, const CheckerShape &Shape,
                              const Body &In, SourceLocation Loc,
                              const StatusKind &Kind) {
  // One that takes any type may as well be for another library's numbers.
  bool IsForKind =
      C.Kind || Shape.Kind ||
      (Kind.isRuntime() && StringRef(C.Name).contains_insensitive("cuda"));
  for (const auto &[Path, Index] : Shape.Delegates) {
    auto Checks = [&](const NamedDecl *D) {
      const FunctionDecl *Function = D->getUnderlyingDecl()->getAsFunction();
      if (!Function || Index >= Function->getNumParams())
        return false;
      const StatusKind *Takes = statusKind(
          Function->getParamDecl(Index)->getType().getNonReferenceType());
      const Body *Code = TU.bodyOf(Function);
      // Without a body to read, the project's use of it is the evidence.
      const bool Fits = (!Takes || Takes == &Kind) &&
                        (Code ? actsOnlyOnFailure(TU, *Code, Index)
                              : C.Uses || (Takes && !Shape.Macros.empty()));
      IsForKind |= Fits && Takes;
      return Fits;
    };
    if (llvm::none_of(TU.get<Names>().lookup({In.Function, Loc}, Path), Checks))
      return false;
  }
  return IsForKind;
}

/// Whether a variable of the checker's would hide a name in \p Call.
static bool captures(Unit &TU, const CheckerShape &Shape, const Expr *Call) {
  auto IsDeclared = [&](StringRef Word) {
    return Shape.Declared.contains(Word);
  };
  const SourceManager &SM = TU.Context.getSourceManager();
  return !isa<CUDAKernelCallExpr>(Call) &&
         anyRawToken(TU.Context, SM.getFileLoc(Call->getBeginLoc()),
                     SM.getFileLoc(Call->getEndLoc()), [&](const Token &T) {
                       return T.is(tok::raw_identifier) &&
                              (IsDeclared(T.getRawIdentifier()) ||
                               TU.get<Directives>().anyExpansion(
                                   T.getRawIdentifier(),
                                   [&](const Directives::Definition &D) {
                                     return llvm::any_of(D.Words, IsDeclared);
                                   }));
                     });
}

std::optional<Checker> Checkers::usableAt(const Body &In, const Expr *Call,
                                          const StatusKind &Kind) {
  return firstFit(Found, In, Call, Kind);
}

std::optional<Checker> Checkers::definedAt(const Body &In, const Expr *Call,
                                           const StatusKind &Kind) {
  if (!Unused)
    Unused = findUnused();
  return firstFit(*Unused, In, Call, Kind);
}

std::optional<Checker> Checkers::firstFit(ArrayRef<Candidate> Candidates,
                                          const Body &In, const Expr *Call,
                                          const StatusKind &Kind) {
  const SourceLocation Loc =
      TU.Context.getSourceManager().getFileLoc(Call->getEndLoc());
  for (const Candidate &C : Candidates) {
    if (C.Kind && C.Kind != &Kind)
      continue;
    const CheckerShape &Shape = shapeAt(C, Loc);
    if (Shape.IsChecker && (C.Kind || !Shape.Kind || Shape.Kind == &Kind) &&
        (!Shape.Returns || C.UsedIn.contains(&In)) &&
        !captures(TU, Shape, Call) &&
        llvm::none_of(Shape.Macros.keys(),
                      [&](StringRef Name) {
                        return TU.get<Directives>().varies(Name);
                      }) &&
        isAlwaysThere(C, In, Loc) && findsItsNames(C, Shape, In, Loc) &&
        delegatesCheck(C, Shape, In, Loc, Kind))
      return Checker{C.Name, C.Extra, Shape.FitsUnbraced};
  }
  return std::nullopt;
}

std::optional<Checker> Checkers::named(StringRef Name, const Body &In,
                                       const Expr *Call) {
  const SourceLocation Loc =
      TU.Context.getSourceManager().getFileLoc(Call->getEndLoc());
  const CheckerShape &Shape = shapeAt({Name.str()}, Loc);
  if (captures(TU, Shape, Call) ||
      (!TU.get<Names>().macroAt(Loc, lastName(Name)) &&
       TU.get<Names>().lookup({In.Function, Loc}, Name).empty()))
    return std::nullopt;
  return Checker{Name.str(), "", Shape.FitsUnbraced};
}

} // namespace clang::tidy::cuda
