//===--- MachineLoop.cpp - Loops ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Machine.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

/// A kernel's loop runs this often before it jumps to its last iteration.
static constexpr unsigned IterationsBeforeSkip = 3;
/// Enough to halve a stride from 1,024 to nothing.
static constexpr unsigned MaxDeviceIterations = 12;

struct Machine::Loop {
  const Stmt *Whole, *Declaration;
  const Expr *Condition;
  const Stmt *Inside;
  const Expr *Step;
  JumpTarget Break, Continue;
  /// The states at the start of the last two iterations, oldest first.
  State History[2];
  /// Instead of the parts above: a label, up to the last `goto` back to it.
  ArrayRef<Stmt *> Region;
};

namespace {

/// What a loop's text shows of the variables that it changes.
struct LoopShape {
  LoopShape(ArrayRef<const Stmt *> Parts) {
    for (const Stmt *Part : Parts)
      forEachStmt(Part, [&](const Stmt *S) {
        if (const VarDecl *Var = variableOf(assignedBy(S)))
          ++Assignments[Var];
        Jumps |= isa<BreakStmt, ReturnStmt, GotoStmt>(S);
        Continues |= isa<ContinueStmt>(S);
        MayWait |= isa<AsmStmt>(S) ||
                   (isa<CallExpr>(S) && cast<Expr>(S)->getType()->isVoidType());
      });
  }

  /// Notes the variables to which \p S always adds something.
  void findCounters(const Stmt *S) {
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
    if (isa_and_nonnull<CompoundStmt>(S) || (Binary && Binary->isCommaOp())) {
      for (const Stmt *Child : S->children())
        findCounters(Child);
    } else if (const VarDecl *Var = S ? variableOf(assignedBy(S)) : nullptr;
               Var && Assignments.lookup(Var) == 1) {
      const bool Adds = !Binary || Binary->getOpcode() == BO_AddAssign ||
                        Binary->getOpcode() == BO_SubAssign;
      if (Adds &&
          (Var->getType()->isIntegerType() || Var->getType()->isPointerType()))
        Counters.push_back(Var);
    }
  }

  llvm::SmallMapVector<const VarDecl *, unsigned, 8> Assignments;
  SmallVector<const VarDecl *, 4> Counters;
  bool Jumps = false, Continues = false, MayWait = false;
};

} // namespace

void Machine::iterate(Loop &L, bool Test) {
  if (!L.Region.empty()) {
    const auto *Label = cast<LabelStmt>(L.Region.front());
    run(Label);
    runSequence(L.Region.drop_front());
    merge(L.Break.Arrived,
          std::exchange(Now,
                        std::exchange(Top->Labels[Label->getDecl()], State())));
    return;
  }
  if (Test && L.Condition) {
    run(L.Declaration);
    merge(L.Break.Arrived, branch(L.Condition));
  }
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(L.Whole))
    run(Range->getLoopVarStmt());
  run(L.Inside);
  Top->Cleanups.truncate(L.Continue.Cleanups);
  merge(Now, std::exchange(L.Continue.Arrived, State()));
  evaluate(L.Step);
}

/// Moves the counters of a linear loop on to the last iteration that all its
/// threads make, where an index is most likely to be out of bounds.
bool Machine::skipToLastIteration(Loop &L) {
  const auto *Test =
      L.Condition ? dyn_cast<BinaryOperator>(L.Condition->IgnoreParenImpCasts())
                  : nullptr;
  if (!Test || !Test->isComparisonOp() || Test->getOpcode() == BO_EQ ||
      L.Declaration || Test->HasSideEffects(Context, false))
    return false;
  LoopShape Shape({L.Inside, L.Step});
  if (Shape.Jumps)
    return false;
  Shape.findCounters(L.Step);
  if (!Shape.Continues)
    Shape.findCounters(L.Inside);

  auto In = [&](State &Then, auto Compute) {
    std::swap(Now, Then);
    Value Result = Compute();
    std::swap(Now, Then);
    return Result;
  };
  // The change in an iteration, if it was the same twice for every thread.
  auto StrideOf = [&](auto Compute) -> std::optional<Term> {
    const Value First = In(L.History[0], Compute),
                Second = In(L.History[1], Compute), Third = Compute();
    const Term Stride = Third.Number - Second.Number,
               Bend = Stride - (Second.Number - First.Number);
    if (First.Target != Third.Target || !Bend.isConcrete() ||
        anyActive(Bend, [&](size_t I) { return Bend.lane(I); }))
      return std::nullopt;
    return Stride;
  };
  auto Distance = [&] {
    return Value(evaluate(Test->getRHS()).Number -
                 evaluate(Test->getLHS()).Number);
  };
  // Evaluating a condition that reads a buffer again would repeat its accesses.
  if (anyStmt(Test, [](const Stmt *S) { return isa<ArraySubscriptExpr>(S); }))
    return false;
  const std::optional<Term> Closing = StrideOf(Distance);
  if (!Closing)
    return false;
  const Term Left = Distance().Number;
  const bool Inclusive =
      Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
  int64_t Skipped = INT64_MAX;
  anyActive(Left, [&](size_t I) {
    const int64_t Gap = Left.lane(I), By = Closing->lane(I);
    const bool Closes =
        By && (Gap < 0) != (By < 0) && Gap != INT64_MIN && By != INT64_MIN;
    Skipped = std::min(
        Skipped, Closes ? (std::abs(Gap) - !Inclusive) / std::abs(By) : 0);
    return false;
  });
  if (Skipped < 2 || Skipped == INT64_MAX)
    return false;
  Term Times = Skipped;
  Times.Guesses = Left.Guesses;

  SmallVector<std::pair<const VarDecl *, Value>, 4> Moved;
  for (const VarDecl *Var : Shape.Counters)
    if (Top->Variables.count(Var))
      if (const auto Stride = StrideOf([&] {
            return peek(variable(Var), Var->getType().getNonReferenceType());
          }))
        Moved.emplace_back(
            Var, peek(variable(Var), Var->getType().getNonReferenceType())
                     .plus(*Stride * Times));
  if (llvm::none_of(Moved, [&](const auto &Counter) {
        return mentions(Test, Counter.first);
      }))
    return false;
  for (const auto &[Var, Held] : Moved)
    if (const Term Wrapped = Held.Number.convert(intTypeOf(Var->getType()));
        !Held.Target && Held.Number.isConcrete() &&
        !Wrapped.same(Held.Number) && mentions(Test, Var)) {
      if (!Held.Number.Guesses && bytesOf(Var->getType()) == 4 &&
          anyActive(Held.Number, [&](size_t I) {
            return Held.Number.lane(I) > INT32_MAX &&
                   Wrapped.lane(I) != Held.Number.lane(I);
          }))
        onCounterOverflow(Test);
      return false;
    }
  widen(L, L.History[1]);
  for (const auto &[Var, Held] : Moved)
    poke(variable(Var), bytesOf(Var->getType().getNonReferenceType()), Held);
  return true;
}

/// Forgets whatever further iterations may change.
void Machine::widen(Loop &L, const State &Previous) {
  merge(Now, Previous, /*Widen=*/true);
  SmallVector<const Stmt *, 4> Parts{L.Condition, L.Inside, L.Step};
  llvm::append_range(Parts, L.Region);
  const LoopShape Shape(Parts);
  for (const VarDecl *Var : llvm::make_first_range(Shape.Assignments)) {
    const QualType Type = Var->getType().getNonReferenceType();
    Value Held = peek(variable(Var), Type);
    if (Held.Target && !OnDevice)
      continue;
    const int8_t Power = Held.Number.SizeOfPower;
    Held.Number =
        OnDevice ? Term::unknown(Held.Number.uniformity()) : Objects.symbol();
    Held.Number.SizeOfPower = Power ? Term::MixedUnits : 0;
    if (!Held.isNull())
      poke(variable(Var), bytesOf(Type), Held);
  }
  onSkippedIterations(Shape.MayWait);
}

/// Runs \p L until all paths have left it.
void Machine::repeat(Loop &L) {
  // Nested loops multiply, so on the host the inner ones run fewer times.
  const unsigned Limit = outOfSteps()     ? 0
                         : OnDevice       ? MaxDeviceIterations
                         : LoopDepth == 0 ? 4
                         : LoopDepth < 3  ? 1
                                          : 0;
  const llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  for (unsigned Count = 0, Undecided = 0;
       Now.Live && Count < Limit && Undecided < 2; ++Count) {
    if (OnDevice && Count == IterationsBeforeSkip && !Undecided)
      skipToLastIteration(L);
    L.History[0] = std::exchange(L.History[1], Now);
    const PathConstraint *Known = Now.Route.Constraints;
    iterate(L, /*Test=*/true);
    Undecided += Now.Route.Constraints != Known;
  }
  // The loop may be over, with nothing left to widen.
  if (Now.Live && L.Condition && !L.Declaration &&
      !L.Condition->HasSideEffects(Context))
    if (const Term Again = truthOf(evaluate(L.Condition)); Again.is(0))
      merge(L.Break.Arrived, std::exchange(Now, State()));
  if (Now.Live) {
    widen(L, L.History[1]);
    State Widened = Now;
    iterate(L, /*Test=*/true);
    // What that pass changed, later ones may change too, before they leave.
    if (Now.Live && L.Break.Arrived.Live) {
      merge(Widened, std::move(Now), /*Widen=*/true);
      Widened.Route.Mask = L.Break.Arrived.Route.Mask;
      merge(L.Break.Arrived, std::move(Widened), /*Widen=*/true);
    }
  }
}

void Machine::runGotoLoop(ArrayRef<Stmt *> Region) {
  const LabelDecl *Label = cast<LabelStmt>(Region.front())->getDecl();
  merge(Now, std::exchange(Top->Labels[Label], State()));
  const Path Entry = Now.Route;
  const bool Entered = Now.Live;
  const unsigned Before = departures(), Jumps = Top->Gotos[Label];
  Loop L{.Whole = Region.front(), .Region = Region};
  // A jump from above may enter in the middle.
  iterate(L, /*Test=*/true);
  repeat(L);
  Now = std::move(L.Break.Arrived);
  // Going round again is not leaving.
  Top->Leaves -= Top->Gotos[Label] - Jumps;
  if (Entered && Now.Live && departures() == Before)
    Now.Route = Entry;
}

void Machine::runLoop(const Stmt *S, const Stmt *Declaration,
                      const Expr *Condition, const Stmt *LoopBody,
                      const Expr *Step) {
  if (!Now.Live)
    return;
  const Path Entry = Now.Route;
  const unsigned Before = departures();
  Loop L{S,
         Declaration,
         Condition,
         LoopBody,
         Step,
         {{}, Top->Cleanups.size()},
         {{}, Top->Cleanups.size()}};
  Top->Breaks.push_back(&L.Break);
  Top->Continues.push_back(&L.Continue);

  if (isa<DoStmt>(S)) {
    iterate(L, /*Test=*/false);
    if (constantOf(Context, Condition) == 0)
      merge(L.Break.Arrived, std::exchange(Now, State()));
  }
  repeat(L);
  Top->Breaks.pop_back();
  Top->Continues.pop_back();
  Now = std::move(L.Break.Arrived);
  if (Now.Live && departures() == Before)
    Now.Route = Entry;
}

} // namespace clang::tidy::cuda
