//===--- ThreadOutOfBoundsCheck.cpp - cuda-tidy ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Sizes.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class ThreadOutOfBoundsCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

static std::string describe(const OutOfBounds &Overrun) {
  const bool One = Overrun.First.Lane == Overrun.Last.Lane;
  const std::string Who =
                        say("{0} {1}{2}", threads(Overrun.First, Overrun.Last),
                            Overrun.Writes ? "write" : "read", One ? "s" : ""),
                    Buffer = nameOr(&Overrun.Buffer, "the buffer");
  if (Overrun.BeforeStart)
    return say("{0} before the start of {1}", Who, Buffer);
  if (!Overrun.Extent)
    return say("{0} one item past those that the grid was sized for", Who);
  return say("{0} past {1}, which holds {2}", Who, Buffer,
             number(*Overrun.Extent / Overrun.ElementSize));
}

static void suggestGuard(Unit &TU, const OutOfBounds &Overrun, Finding &F) {
  Edits Fix(TU.Context);
  if (const BinaryOperator *Guard = Overrun.Guard) {
    const BinaryOperatorKind Kind = Guard->getOpcode();
    const StringRef Right = Kind == BO_GT   ? ">="
                            : Kind == BO_LT ? "<="
                            : Kind == BO_LE ? "<"
                                            : ">";
    Fix.replace(SourceRange(Guard->getOperatorLoc()), Right);
    F.note(Guard->getOperatorLoc(), "this guard is off by one")
        .suggest(say("compare with '{0}'", Right), Fix);
    return;
  }
  // Guard a plain `a[i] = ...;` of the kernel itself, with a bound it can name.
  const Body &Kernel = *TU.bodyOf(Overrun.When.Kernel);
  const auto *Subscript =
      dyn_cast<ArraySubscriptExpr>(Overrun.Access.At->IgnoreParens());
  const Stmt *Statement = Subscript;
  while (isa_and_nonnull<Expr>(Statement) && !Kernel.isStatement(Statement))
    Statement = Kernel.parent(Statement);
  if (Overrun.BeforeStart || Overrun.Access.Via ||
      !isa_and_nonnull<Expr>(Statement) ||
      !isa<CompoundStmt>(Kernel.user(Statement)) ||
      Subscript->getIdx()->HasSideEffects(TU.Context, false) ||
      isa<ArraySubscriptExpr>(Subscript->getBase()->IgnoreParenImpCasts()) ||
      !Overrun.Allocation || anyStmt(Statement, [](const Stmt *S) {
        return isa<CallExpr>(S) &&
               (!calleeOf(cast<CallExpr>(S)) ||
                !isLibrary(calleeOf(cast<CallExpr>(S))) ||
                nameOf(calleeOf(cast<CallExpr>(S))).contains("sync"));
      }))
    return;
  const bool OneLaunch =
      llvm::count_if(TU.get<Pointers>().Launches, [&](const Launch &L) {
        return L.Kernel && patternOf(L.Kernel) == patternOf(Kernel.Function) &&
               L.Where.At != Overrun.When.Launched->Where.At;
      }) == 0;
  const Expr *Base = Subscript->getBase()->IgnoreParenImpCasts();
  if ((!Overrun.Count && (!OneLaunch || Overrun.When.Trial)) ||
      !isa_and_nonnull<ParmVarDecl>(variableOf(
          operandOf(Base, UO_Deref) ? operandOf(Base, UO_Deref) : Base)))
    return;
  const std::string Bound =
      Overrun.Count ? Overrun.Count->getNameAsString()
                    : std::to_string(*Overrun.Extent / Overrun.ElementSize);
  const auto *Sum =
      dyn_cast<BinaryOperator>(Subscript->getIdx()->IgnoreImplicit());
  Fix.insertBefore(Statement, say("if ({0} < {1}) ",
                                  Sum && Sum->isAdditiveOp()
                                      ? Fix.text(Sum)
                                      : Fix.operand(Subscript->getIdx()),
                                  Bound));
  F.suggest("guard the access", Fix);
}

void ThreadOutOfBoundsCheck::analyze(Unit &TU) {
  // The same threads overrunning several buffers are one missing guard.
  using Key =
      std::tuple<const void *, int64_t, int64_t, int64_t, int64_t, bool>;
  llvm::MapVector<Key, std::vector<const OutOfBounds *>,
                  std::map<Key, unsigned>>
      Groups;
  for (const OutOfBounds &Overrun : TU.get<Pointers>().Threads.Overruns)
    if ((!Overrun.Buffer.DynamicShared || Overrun.BeforeStart) &&
        !TU.get<SizeFaults>().explains(Overrun.Allocation))
      Groups[Overrun.Guard ? Key{Overrun.Guard, 0, 0, 0, 0, false}
                           : Key{Overrun.When.Kernel, Overrun.First.Block[0],
                                 Overrun.First.Block[1], Overrun.First.Lane,
                                 Overrun.Last.Lane, Overrun.BeforeStart}]
          .push_back(&Overrun);

  for (const auto &Group : llvm::make_second_range(Groups)) {
    // A write says the most, and one in the kernel's own text says it best.
    const OutOfBounds &Worst =
        **std::ranges::max_element(Group, {}, [](const OutOfBounds *Overrun) {
          return std::pair(!Overrun->Access.Via, Overrun->Writes);
        });
    Finding F(Worst.Access, describe(Worst));
    F.noteScenario(Worst.When).noteOrigin(&Worst.Buffer);
    for (const OutOfBounds *Other : ArrayRef(Group).take_front(16))
      if (Other->Access.At != Worst.Access.At)
        F.note(Other->Access, describe(*Other));
    suggestGuard(TU, Worst, F);
    report(F);
  }
}

CUDA_TIDY_DEFINE_CHECK(ThreadOutOfBounds)

} // namespace clang::tidy::cuda
