//===--- Coverage.cpp - How far each function was followed ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Coverage.h"
#include "analysis/host/Pointers.h"

namespace clang::tidy::cuda {

std::vector<Coverage> coverageOf(Unit &TU) {
  if (!TU.has<Pointers>())
    return {};
  const SourceManager &SM = TU.Context.getSourceManager();
  llvm::MapVector<const FunctionDecl *, Coverage> All;
  auto Note = [&](const FunctionDecl *Instance, Coverage::Extent Reached,
                  StringRef Reason = "") {
    const FunctionDecl *Function = patternOf(Instance);
    const SourceLocation Loc = SM.getExpansionLoc(Function->getLocation());
    const auto [Entry, IsNew] = All.try_emplace(Function);
    if (IsNew || Entry->second.Reached < Reached ||
        (Reached == Coverage::Extent::Refused &&
         Entry->second.Reached == Coverage::Extent::Full))
      Entry->second = {Function->getQualifiedNameAsString(),
                       SM.getFilename(Loc).str(),
                       SM.getExpansionLineNumber(Loc),
                       isKernel(Function),
                       Reached,
                       Reason.str()};
  };
  for (const Body *Code : TU.functions())
    if (isKernel(Code->Function))
      Note(Code->Function, Code->Function->isDependentContext()
                               ? Coverage::Extent::Uninstantiated
                               : Coverage::Extent::Unlaunched);
  for (const Launch &L : TU.get<Pointers>().Launches)
    if (isKernel(L.Kernel) && TU.userBodyOf(L.Kernel))
      Note(L.Kernel, Coverage::Extent::Full);
  for (const auto &[Function, Why] : TU.get<Pointers>().shortfalls())
    if (Function && !isLibrary(Function))
      Note(Function,
           Why == Shortfall::Trap ? Coverage::Extent::Refused
                                  : Coverage::Extent::CutShort,
           describe(Why));
  const auto Rows = llvm::make_second_range(All);
  return {Rows.begin(), Rows.end()};
}

} // namespace clang::tidy::cuda
