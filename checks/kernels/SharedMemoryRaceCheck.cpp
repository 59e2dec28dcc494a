//===--- SharedMemoryRaceCheck.cpp - cuda-tidy ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class SharedMemoryRaceCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

static bool holdsEarlier(const Stmt *S, const Race &Fault) {
  return anyStmt(S, [&](const Stmt *Part) {
    bool Found = Part == Fault.Earlier.At;
    for (const Trail *Step = Fault.Earlier.Via; Step; Step = Step->Outer)
      Found |= Part == Step->Call;
    return Found;
  });
}

/// The largest statement that starts between the two accesses and that all the
/// threads of a block reach together.
static const Stmt *
placeForBarrier(Unit &TU, const Race &Fault,
                const llvm::DenseMap<const Stmt *, size_t> &Planned) {
  const Body &In =
      *TU.bodyOf(Fault.Later.Via ? Fault.Later.Via->Callee : Fault.When.Kernel);
  const Stmt *Best = nullptr;
  for (const Stmt *S = Fault.Later.At; In.parent(S) && !holdsEarlier(S, Fault);
       S = In.parent(S))
    if (isa<CompoundStmt>(In.parent(S)) && !isa<SwitchCase, LabelStmt>(S) &&
        !TU.get<Pointers>().Threads.Divergent.contains(S->getBeginLoc()))
      Best = S;
  if (!Best || runsOnHost(In.Function))
    return nullptr;
  // A barrier that is planned for an earlier statement may do as well.
  const auto Siblings = cast<CompoundStmt>(In.parent(Best))->body();
  for (const Stmt *S : llvm::reverse(
           llvm::make_range(Siblings.begin(), llvm::find(Siblings, Best)))) {
    if (holdsEarlier(S, Fault))
      break;
    if (Planned.contains(S))
      return S;
  }
  return Best;
}

void SharedMemoryRaceCheck::analyze(Unit &TU) {
  // One barrier ends all the races that cross its place. Where none fits, those
  // with the same earlier access are one fault.
  std::vector<Finding> Findings;
  llvm::DenseSet<const Expr *> Later;
  llvm::DenseMap<const Stmt *, size_t> ByCure, ByCause;
  for (const Race &Fault : TU.get<Pointers>().Threads.Races) {
    const Stmt *Place = placeForBarrier(TU, Fault, ByCure);
    const std::string Array =
        Fault.Variable ? quoted(Fault.Variable) : "shared memory";
    const auto Cause = ByCause.find(Fault.Earlier.At);
    const size_t Index =
        ByCure
            .try_emplace(Place ? Place : Fault.Later.At,
                         Cause != ByCause.end() && !Place ? Cause->second
                                                          : Findings.size())
            .first->second;
    ByCause.try_emplace(Fault.Earlier.At, Index);
    const bool IsNew = Index == Findings.size();
    if (IsNew) {
      Finding &F = Findings.emplace_back(
          Fault.Later,
          say("thread {0} {1} the slot of {2} that thread {3} {4}, with no "
              "barrier between",
              number(Fault.LaterThread), Fault.LaterWrites ? "writes" : "reads",
              Array, number(Fault.EarlierThread),
              Fault.EarlierWrites ? "writes" : "reads"));
      Edits Fix(TU.Context);
      // A statement's range leaves out the `#pragma unroll` line above it.
      if (Place && !isa<AttributedStmt>(Place))
        Fix.insertBefore(Place, "__syncthreads();\n" +
                                    Fix.indentation(Place->getBeginLoc()));
      else if (const SourceLocation Pragma =
                   Place ? TU.Context.getSourceManager().getExpansionLoc(
                               Place->getBeginLoc())
                         : SourceLocation();
               Place) {
        const SourceLocation Line = Pragma.getLocWithOffset(
            1 -
            int(TU.Context.getSourceManager().getSpellingColumnNumber(Pragma)));
        if (TU.Context.getSourceManager().getCharacterData(
                Line)[Fix.indentation(Pragma).size()] == '#')
          Fix.insert(
              Line,
              Fix.indentation(
                  cast<AttributedStmt>(Place)->getSubStmt()->getBeginLoc()) +
                  "__syncthreads();\n");
      }
      F.noteScenario(Fault.When).suggest("add a barrier", Fix);
    }
    Finding &F = Findings[Index];
    if (!IsNew && !Later.contains(Fault.Later.At))
      F.note(Fault.Later,
             say("thread {0} {1} {2} here", number(Fault.LaterThread),
                 Fault.LaterWrites ? "writes" : "reads", Array));
    Later.insert(Fault.Later.At);
    F.note(Fault.Earlier,
           say("thread {0} {1} {2} here", number(Fault.EarlierThread),
               Fault.EarlierWrites ? "writes" : "reads", Array));
  }
  for (const Finding &F : Findings)
    report(F);
}

CUDA_TIDY_DEFINE_CHECK(SharedMemoryRace)

} // namespace clang::tidy::cuda
