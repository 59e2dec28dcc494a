//===--- Launches.cpp - Kernel launches -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Launches.h"
#include "analysis/ast/Spellings.h"
#include "analysis/resources/Footprint.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace clang::tidy::cuda {

static std::optional<int64_t> product(ArrayRef<Term> Factors,
                                      std::optional<int64_t> Result) {
  for (const Term &Factor : Factors)
    Result = Result && Factor.constant()
                 ? llvm::checkedMul(*Result, *Factor.constant())
                 : std::nullopt;
  return Result;
}

std::optional<int64_t> Launch::blockThreads() const {
  return product(Block, 1);
}
std::optional<int64_t> Launch::totalThreads() const {
  return product(Grid, blockThreads());
}

WrittenLaunches writtenLaunchesOf(Unit &TU, const FunctionDecl *Kernel) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const FunctionDecl *Pattern = patternOf(Kernel);
  WrittenLaunches Result;
  llvm::append_range(Result.Declarations, Pattern->redecls());

  SmallVector<const FunctionDecl *, 4> Instances{Pattern};
  if (const FunctionTemplateDecl *Template =
          Pattern->getDescribedFunctionTemplate())
    llvm::append_range(Instances, Template->specializations());
  Result.UsedOtherwise =
      Kernel->getTemplateSpecializationKind() == TSK_ExplicitSpecialization ||
      isa<CXXMethodDecl>(Kernel) ||
      !Pattern->getDeclContext()
           ->getRedeclContext()
           ->lookup(Pattern->getDeclName())
           .isSingleResult();
  llvm::DenseSet<SourceLocation> Launched;
  for (const FunctionDecl *Instance : Instances) {
    Result.UsedOtherwise |= isTemplateExplicitInstantiationOrSpecialization(
        Instance->getTemplateSpecializationKind());
    for (const Site &Call : TU.callsTo(Instance))
      if (const auto *Written = dyn_cast<CUDAKernelCallExpr>(Call.At);
          Written &&
          Launched
              .insert(SM.getSpellingLoc(
                  Written->getCallee()->IgnoreParenImpCasts()->getExprLoc()))
              .second)
        Result.Sites.emplace_back(Call.In, Written);
  }

  // One launch in a macro's body stands for all its uses, seen or not.
  for (const auto &[In, Call] : Result.Sites)
    Result.UsedOtherwise |= SM.getFileLoc(Call->getRParenLoc()) !=
                            SM.getSpellingLoc(Call->getRParenLoc());

  // The text has the last word: it also shows a launch in a branch of `#if` or
  // `if constexpr` that this build leaves out, and a table of kernel pointers.
  llvm::SmallSetVector<FileID, 4> Files;
  Files.insert(SM.getMainFileID());
  for (const FunctionDecl *Declaration : Result.Declarations) {
    Launched.insert(SM.getSpellingLoc(Declaration->getLocation()));
    Files.insert(SM.getFileID(SM.getExpansionLoc(Declaration->getLocation())));
  }
  for (const FunctionDecl *Instance : Instances)
    for (const Site &Use : TU.referencesTo(Instance))
      Result.UsedOtherwise |=
          !Launched.contains(SM.getSpellingLoc(Use.At->getExprLoc()));
  for (FileID File : Files)
    for (const SourceLocation Loc :
         TU.get<Spellings>().of(nameOf(Pattern), File))
      Result.UsedOtherwise |= !Launched.contains(Loc);

  const StringRef MainFile =
      SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID()));
  Result.MayHaveUnseenCallers =
      Files.size() > 1 || !MainFile.ends_with(".cu") ||
      (Pattern->isExternallyVisible() && !TU.hasMain());
  return Result;
}

} // namespace clang::tidy::cuda
