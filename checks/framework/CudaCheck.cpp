//===--- CudaCheck.cpp - What all cuda-* checks share ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/framework/CudaCheck.h"
#include "llvm/Support/YAMLParser.h"
#include <set>

namespace clang::tidy::cuda {

/// More calls than this on the way to a finding are left out of its notes.
static constexpr unsigned MaxCallNotes = 8;
/// Repeats of a finding stop adding notes at this many.
static constexpr unsigned MaxNotes = 24;

namespace {

/// What the checks running on one translation unit have in common.
struct Session {
  const ASTContext *Context = nullptr;
  std::weak_ptr<Unit> Facts;
  std::optional<std::vector<Decl *>> UserDecls;
  std::set<std::tuple<SourceLocation, std::string, bool>> SharedEdits;
  BodyLoader Load;
};

} // namespace

static thread_local Session Current;
static bool RepeatsSharedEdits = false;

void setUserDecls(ASTContext &Context, std::vector<Decl *> Decls) {
  Current = {&Context, {}, std::move(Decls), {}};
}

void setBodyLoader(ASTContext &Context, BodyLoader Load) {
  if (Current.Context != &Context)
    Current = {&Context};
  Current.Load = std::move(Load);
}

void repeatSharedEdits() { RepeatsSharedEdits = true; }

static SourceLocation placeOf(const Expr *E) {
  return E->getBeginLoc().isValid() ? E->getBeginLoc() : E->getExprLoc();
}

Finding::Finding(Event Where, std::string Message)
    : Finding(placeOf(Where.At), std::move(Message)) {
  // A call's name may come from a macro that all its callers share.
  if (isa<CallExpr>(Where.At))
    Identity = Where.At->getEndLoc();
  noteCalls(Where.Via);
}

Finding &Finding::note(SourceLocation At, std::string Text) {
  if (std::pair Note(At, std::move(Text));
      At.isValid() && !llvm::is_contained(Notes, Note))
    Notes.push_back(std::move(Note));
  return *this;
}

Finding &Finding::note(Event Where, std::string Text) {
  return Where ? note(placeOf(Where.At), std::move(Text)).noteCalls(Where.Via)
               : *this;
}

Finding &Finding::noteCalls(const Trail *Via) {
  for (unsigned Count = 0; Via && Count < MaxCallNotes;
       Via = Via->Outer, ++Count) {
    if (Via->Call)
      note(Via->Loc, say("in this call to {0}", quoted(Via->Callee)));
    else if (!Via->Callee)
      note(Via->Loc, "when this object is destroyed");
  }
  return *this;
}

Finding &Finding::noteOrigin(const Object *O) {
  if (O && O->Origin)
    return note(O->Origin,
                say("{0} {1} here", nameOr(O, "it"),
                    O->From != Family::None ? "is allocated" : "comes from"));
  return O && O->Name ? note(O->Name->getLocation(),
                             say("{0} is declared here", nameOr(O, "it")))
                      : *this;
}

Finding &Finding::noteLaunch(const Launch *L) {
  if (!L)
    return *this;
  const auto Threads = L->totalThreads();
  return note(L->Where,
              Threads ? say("launched here with {0} {1}", number(*Threads),
                            *Threads == 1 ? "thread" : "threads")
                      : "launched here");
}

Finding &Finding::noteScenario(const Scenario &When) {
  if (When.Trial)
    Message += say(" (taking {0} for the sizes that are not in sight)",
                   number(*When.Trial));
  return noteLaunch(When.Launched);
}

Finding &Finding::suggest(std::string Text, Edits Changes) {
  if (Changes.isValid()) {
    Fix = std::move(Changes);
    FixNote = std::move(Text);
  }
  return *this;
}

bool CudaCheck::flag(StringRef Name) const {
  const StringRef Text = Options.get(Name, "false");
  const std::optional<bool> On =
      Text == "0" || Text == "1" ? Text == "1" : llvm::yaml::parseBool(Text);
  if (!On)
    configurationDiag(
        "invalid configuration value '%0' for option '%1'; expected a bool")
        << Text << Name;
  return On.value_or(false);
}

void CudaCheck::registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                                    Preprocessor *ModuleExpanderPP) {
  Preprocessed = PP;
}

void CudaCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void CudaCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  ASTContext &AST = *Result.Context;
  if (Current.Context != &AST)
    Current = {&AST};
  Facts = Current.Facts.lock();
  if (!Facts) {
    const std::vector<Decl *> Decls =
        std::exchange(Current.UserDecls, std::nullopt)
            .value_or(std::vector<Decl *>(AST.getTraversalScope()));
    Current.Facts = Facts = std::make_shared<Unit>(
        AST, *Preprocessed, Decls, std::exchange(Current.Load, nullptr));
    Current.SharedEdits.clear();
  }
  analyze(*Facts);
  for (const Finding &F : llvm::make_second_range(Reported))
    show(F);
  Reported.clear();
}

void CudaCheck::report(const Finding &F) {
  const SourceManager &SM = Facts->Context.getSourceManager();
  const SourceLocation Shown = SM.getFileLoc(F.Loc),
                       Spelled = SM.getSpellingLoc(F.Identity);
  if (Shown.isInvalid())
    return;
  const bool InUsersText = SM.getFileEntryRefForID(SM.getFileID(Spelled)) &&
                           !SM.isInSystemHeader(Spelled);
  auto [Entry, IsNew] = Reported.insert({InUsersText ? Spelled : Shown, F});
  Finding &First = Entry->second;
  if (IsNew) {
    if (InUsersText && Spelled != SM.getFileLoc(F.Identity))
      First.note(Spelled, "written in this macro");
    return;
  }
  auto AddPlace = [&](SourceLocation At, const std::string &Text) {
    auto IsThere = [&](const auto &Note) {
      return SM.getFileLoc(Note.first) == SM.getFileLoc(At);
    };
    if (First.Notes.size() < MaxNotes &&
        SM.getFileLoc(At) != SM.getFileLoc(First.Loc) &&
        llvm::none_of(First.Notes, IsThere))
      First.note(At, Text);
  };
  AddPlace(F.Loc, "also here");
  for (const auto &[At, Text] : F.Notes)
    AddPlace(At, Text);
}

void CudaCheck::show(const Finding &F) {
  const SourceManager &SM = Facts->Context.getSourceManager();
  std::vector<FixItHint> Hints;
  if (F.Fix) {
    Hints = F.Fix->hints();
    for (const FixItHint &Hint : F.Fix->sharedHints())
      if (Current.SharedEdits
              .emplace(Hint.RemoveRange.getBegin(), Hint.CodeToInsert,
                       F.FixNote.empty())
              .second ||
          RepeatsSharedEdits || areDiagsSelfContained())
        Hints.push_back(Hint);
  }
  // Messages hold the user's text, so they are never format strings.
  diag(SM.getFileLoc(F.Loc), "%0")
      << F.Message
      << (F.FixNote.empty() ? ArrayRef(Hints) : ArrayRef<FixItHint>());
  for (const auto &[Loc, Text] : F.Notes)
    diag(SM.getFileLoc(Loc), "%0", DiagnosticIDs::Note) << Text;
  if (!F.FixNote.empty())
    diag(SM.getFileLoc(F.Loc), "%0", DiagnosticIDs::Note)
        << F.FixNote << ArrayRef(Hints);
}

} // namespace clang::tidy::cuda
