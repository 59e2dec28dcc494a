//===--- Unstoppable.cpp - Code that must run to its end ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/Unstoppable.h"
#include "analysis/cuda/Api.h"
#include "analysis/errors/Status.h"
#include "clang/AST/StmtOpenMP.h"

namespace clang::tidy::cuda {

void Unstoppable::findRegions(const Body &Code) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const SourceRange Text =
      SM.getExpansionRange(Code.Function->getBody()->getSourceRange())
          .getAsRange();
  for (const Body::Call &Made : Code.Calls) {
    const StringRef Name = apiName(Made.Callee);
    if (Name.contains("StreamBeginCapture"))
      Captures[&Code].emplace_back(SM.getFileLoc(Made.Site->getBeginLoc()),
                                   Text.getEnd());
    else if (Name.ends_with("StreamEndCapture") && Captures.contains(&Code))
      Captures[&Code].back().setEnd(SM.getFileLoc(Made.Site->getEndLoc()));
  }

  // The text shows a region also to a build without OpenMP.
  bool InDirective = false, Opens = false;
  if (Code.text().contains("omp "))
    forEachRawToken(
        TU.Context, Text.getBegin(), Text.getEnd(), [&](const Token &T) {
          if (T.isAtStartOfLine())
            InDirective =
                T.is(tok::hash) || (T.is(tok::raw_identifier) &&
                                    T.getRawIdentifier() == "_Pragma");
          if (InDirective)
            Opens |= T.is(tok::string_literal)
                         ? StringRef(T.getLiteralData(), T.getLength())
                               .starts_with("\"omp ")
                         : T.is(tok::raw_identifier) &&
                               T.getRawIdentifier() == "omp";
          else if (std::exchange(Opens, false))
            Parallel.insert(T.getLocation());
        });
}

bool Unstoppable::isInRegion(const Body &In, const Stmt *S) const {
  const SourceManager &SM = TU.Context.getSourceManager();
  for (const SourceRange Capture : Captures.lookup(&In))
    if (SM.isPointWithin(SM.getFileLoc(S->getBeginLoc()), Capture.getBegin(),
                         Capture.getEnd()))
      return true;
  for (; S; S = In.parent(S))
    if (isa<OMPExecutableDirective>(S) ||
        (!Parallel.empty() &&
         Parallel.contains(SM.getExpansionLoc(S->getBeginLoc()))))
      return true;
  return false;
}

static bool isExitHandler(const Unit &TU, const FunctionDecl *Function) {
  return llvm::any_of(TU.referencesTo(Function), [](const Site &Use) {
    const Stmt *User = Use.In->user(Use.At);
    const auto *Call = dyn_cast_or_null<CallExpr>(
        isa_and_nonnull<UnaryOperator>(User) ? Use.In->user(User) : User);
    return Call && llvm::is_contained({"atexit", "at_quick_exit", "signal"},
                                      nameOf(calleeOf(Call)));
  });
}

Unstoppable::Unstoppable(Unit &TU) : TU(TU) {
  auto Add = [&](const FunctionDecl *Function) {
    if (const Body *Code = TU.userBodyOf(Function))
      Whole.insert(Code);
  };
  for (const Body *Code : TU.functions()) {
    const FunctionDecl *Function = Code->Function;
    const ExceptionSpecificationType Promise = Function->getExceptionSpecType();
    if (isa<CXXDestructorDecl>(Function) || Promise == EST_DynamicNone ||
        (isNoexceptExceptionSpec(Promise) && Promise != EST_NoexceptFalse) ||
        isExitHandler(TU, Function))
      Add(Function);
    const size_t Before = Parallel.size();
    findRegions(*Code);
    if (Parallel.size() != Before || Captures.contains(Code))
      for (const Body::Call &Made : Code->Calls)
        if (isInRegion(*Code, Made.Site))
          Add(Made.Callee);
  }
  for (size_t Next = 0; Next < Whole.size(); ++Next)
    for (const Body::Call &Made : Whole[Next]->Calls)
      Add(Made.Callee);
}

bool Unstoppable::holds(const Body &In, const Stmt *S) const {
  if (Whole.contains(&In) || isInRegion(In, S))
    return true;
  // A second failure while cleaning up must not hide the first.
  for (const Stmt *Inner = S; Inner; Inner = In.parent(Inner))
    if (isa<CXXCatchStmt>(Inner))
      return true;
  return handlesFailure(In, S);
}

} // namespace clang::tidy::cuda
