//===--- MachinePaths.cpp - Forks and joins -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Machine.h"

namespace clang::tidy::cuda {

/// How far back a repeated condition is recognised.
static constexpr unsigned MaxRecalledConstraints = 32;

/// Whether the two are the sides of one branch.
static bool areOpposite(const PathConstraint *A, const PathConstraint *B) {
  return A && B && A->Outer == B->Outer && A->Holds != B->Holds &&
         A->Condition.same(B->Condition);
}

/// How the values of two states are to be combined.
struct Machine::Join {
  Join(const State &A, const State &B, bool Widen) : Widen(Widen) {
    if (!Widen && Term::apply(Op::And, A.Route.Mask, B.Route.Mask).is(0))
      Mask = A.Route.Mask;
    for (const PathConstraint *D : {A.Route.Constraints, B.Route.Constraints})
      if (D && D->Widest != Uniformity::Uniform)
        Cause = Uniformity::Unknown;
    Guesses = A.Route.Guesses | B.Route.Guesses;
    if (const PathConstraint *D = A.Route.Constraints;
        areOpposite(D, B.Route.Constraints))
      Condition = D->Holds ? D->Condition : D->Condition.isZero();
  }
  bool Widen;
  /// The first state's threads, if no thread is in both.
  std::optional<Term> Mask;
  /// What leads to the first state rather than the second, if known.
  Term Condition;
  Uniformity Cause = Uniformity::Uniform;
  GuessSet Guesses;
  /// Objects that can now be changed through a pointer we no longer know.
  SmallVector<Value, 2> Lost;
};

const PathConstraint *Machine::constrain(const PathConstraint *Outer,
                                         Term Condition, bool Holds) {
  const Uniformity Widest = combined(
      Condition.uniformity(), Outer ? Outer->Widest : Uniformity::Uniform);
  return &Constraints.emplace_back(
      PathConstraint{std::move(Condition), Holds, Outer,
                     Outer ? Outer->Depth + 1 : 1, Widest});
}

void Machine::stop() {
  Now = State();
  ++Stops;
}

Term Machine::truthOf(const Value &V) {
  if (V.Function)
    return 1;
  if (!V.Target)
    return V.Number.isNonZero();
  if (!V.MaybeNull && V.Target->Where != Space::Unknown)
    return 1;
  if (OnDevice)
    return Term::unknown(V.Number.uniformity() == Uniformity::Uniform
                             ? Uniformity::Uniform
                             : Uniformity::Unknown);
  auto [Entry, IsNew] = NonNull.try_emplace(V.Target);
  if (IsNew)
    Entry->second = Objects.symbol().isNonZero();
  return Entry->second;
}

State Machine::split(Term Condition) {
  if (!Now.Live)
    return {};
  bool Holds = true;
  for (; Condition.kind() == Op::Equal && Condition.right().is(0);
       Holds = !Holds)
    Condition = Term(Condition.left());
  unsigned Recalled = 0;
  if (!Condition.isConcrete())
    for (const PathConstraint *D = Now.Route.Constraints;
         D && Recalled++ < MaxRecalledConstraints; D = D->Outer)
      if (D->Condition.same(Condition))
        Condition = D->Holds;

  Now.Route.Guesses |= Condition.Guesses;
  if (!Condition.isConcrete()) {
    State Other = Now;
    Other.Route.Constraints =
        constrain(Now.Route.Constraints, Condition, !Holds);
    Now.Route.Constraints = constrain(Now.Route.Constraints, Condition, Holds);
    return Other;
  }
  Term Taken = Term::apply(Op::And, Now.Route.Mask,
                           Holds ? Condition.isNonZero() : Condition.isZero());
  if (Taken.is(0))
    return std::exchange(Now, State());
  if (Taken.same(Now.Route.Mask))
    return {};
  State Other = Now;
  Other.Route.Mask = Now.Route.Mask - Taken;
  Now.Route.Mask = std::move(Taken);
  return Other;
}

State Machine::branch(const Expr *Condition) {
  if (!Now.Live)
    return {};
  const Expr *E = Condition->IgnoreParens();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot) {
    State Other = branch(Not->getSubExpr());
    return std::exchange(Now, std::move(Other));
  }
  const auto *Logical = dyn_cast<BinaryOperator>(E);
  if (!Logical || !Logical->isLogicalOp())
    return split(truthOf(evaluate(E)));
  State Fails = branch(Logical->getLHS());
  if (Logical->getOpcode() == BO_LAnd) {
    merge(Fails, branch(Logical->getRHS()));
    return Fails;
  }
  State Succeeds = std::exchange(Now, std::move(Fails));
  Fails = branch(Logical->getRHS());
  merge(Now, std::move(Succeeds));
  return Fails;
}

unsigned Machine::departures() const {
  unsigned Count = Stops + Top->Leaves;
  for (const auto *Targets : {&Top->Breaks, &Top->Continues})
    if (!Targets->empty())
      Count += Targets->back()->Jumps;
  return Count;
}

Value Machine::choose(const Expr *Condition, llvm::function_ref<Value()> Then,
                      llvm::function_ref<Value()> Else) {
  const Path Entry = Now.Route;
  const unsigned Before = departures();
  State Other = branch(Condition);
  const Value First = Now.Live ? Then() : Value();
  std::swap(Now, Other);
  Value Result = Now.Live ? Else() : Value();
  if (Now.Live && Other.Live) {
    Join How(Other, Now, false);
    Result = joinValues(First, Result, How);
    merge(Now, std::move(Other));
    for (const Value &Pointer : How.Lost)
      escape(Pointer);
  } else if (Other.Live) {
    Result = First;
    Now = std::move(Other);
  }
  // A value picked by a trial value depends on it.
  Result.Number.Guesses |= Now.Route.Guesses & ~Entry.Guesses;
  if (Now.Live && departures() == Before)
    Now.Route = Entry;
  return Result;
}

Value Machine::joinValues(const Value &A, const Value &B, Join &How) {
  if (A.Target != B.Target || A.Function != B.Function) {
    if (!OnDevice && (A.Target ? B.isNull() : B.Target && A.isNull())) {
      Value Pointer = A.Target ? A : B;
      Pointer.MaybeNull = true;
      return Pointer;
    }
    How.Lost.append({A, B});
    return blur(A, B);
  }
  Value Result = A;
  Result.MaybeNull |= B.MaybeNull;
  if (A.Number.same(B.Number)) {
    Result.Number.Guesses |= B.Number.Guesses;
  } else if (How.Mask) {
    Result.Number = Term::select(*How.Mask, A.Number, B.Number);
    Result.Number.Guesses |= How.Guesses;
  } else if (OnDevice) {
    Result.Number = Term::unknown(combined(
        How.Cause, combined(A.Number.uniformity(), B.Number.uniformity())));
  } else {
    Result.Number =
        How.Widen ? Term() : Term::either(How.Condition, A.Number, B.Number);
    if (Result.Number.kind() == Op::Unknown) {
      Result.Number = Objects.symbol();
      Result.Number.SizeOfPower =
          A.Number.SizeOfPower || B.Number.SizeOfPower ? Term::MixedUnits : 0;
    }
  }
  return Result;
}

Contents Machine::joinContents(const Object &O, const Contents *A,
                               const Contents *B, Join &How) {
  static const Contents Untouched;
  const Contents *Default = O.Initial ? O.Initial.get() : &Untouched;
  A = A ? A : Default;
  B = B ? B : Default;
  Steps +=
      1 + A->Cells.size() * (How.Mask ? 1 + How.Mask->laneCount() / 64 : 1);
  Contents Result;
  Result.Epoch = A->Epoch == B->Epoch ? A->Epoch : Objects.epoch();
  if (A->Freed && B->Freed)
    Result.Freed = A->Freed;
  Result.Unregistered = A->Unregistered && B->Unregistered;
  if (A->FilledWith == B->FilledWith)
    Result.FilledWith = A->FilledWith;
  // What one side never defined is read only where the other side ran.
  auto IsUndefined = [&](const Contents *Side) {
    return O.Fresh && !Side->Epoch && !Side->AnyPointer.Target;
  };
  if (A->AnyPointer.Target && B->AnyPointer.Target)
    Result.AnyPointer = A->AnyPointer.Target == B->AnyPointer.Target
                            ? A->AnyPointer
                            : blur(A->AnyPointer, B->AnyPointer);
  else if (IsUndefined(A) || IsUndefined(B))
    Result.AnyPointer = IsUndefined(A) ? B->AnyPointer : A->AnyPointer;
  if (!Result.AnyPointer.Target &&
      (A->AnyPointer.Target || B->AnyPointer.Target))
    Result.Epoch = Objects.epoch();

  for (const auto [Side, Other] : {std::pair(A, B), std::pair(B, A)})
    for (const Contents::Cell &Cell : Side->Cells) {
      const auto *Twin =
          llvm::find_if(Other->Cells, [&](const Contents::Cell &C) {
            return C.Offset == Cell.Offset && C.Size == Cell.Size;
          });
      Value Held = Cell.Held;
      if (Twin != Other->Cells.end()) {
        if (Side == B)
          continue;
        Held = joinValues(Cell.Held, Twin->Held, How);
      } else if (IsUndefined(Other)) {
        Held.MaybeNull = Held.Target;
      } else if (Other->AnyPointer.Target && Held.Target) {
        Held = blur(Held, Other->AnyPointer);
      } else {
        Held = joinValues(Held, anyNumber(), How);
      }
      Result.Cells.push_back({Cell.Offset, Cell.Size, Held});
    }
  return Result;
}

const PathConstraint *Machine::joinConstraints(const PathConstraint *A,
                                               const PathConstraint *B) {
  if (A == B)
    return A;
  if (areOpposite(A, B))
    return A->Outer;
  const Uniformity Widest = combined(A ? A->Widest : Uniformity::Uniform,
                                     B ? B->Widest : Uniformity::Uniform);
  for (; A != B; ++Steps) {
    const PathConstraint *&Deeper =
        (A ? A->Depth : 0) >= (B ? B->Depth : 0) ? A : B;
    Deeper = Deeper->Outer;
  }
  return constrain(A,
                   Term::unknown(Widest == Uniformity::Uniform
                                     ? Widest
                                     : Uniformity::Unknown),
                   true);
}

void Machine::merge(State &Into, State From, bool Widen) {
  if (!From.Live)
    return;
  if (!Into.Live) {
    Into = std::move(From);
    return;
  }
  Join How(Into, From, Widen);
  Into.Memory.join(From.Memory,
                   [&](unsigned Id, const Contents *A, const Contents *B) {
                     return joinContents(Objects.byId(Id), A, B, How);
                   });
  if (!Into.Device.same(From.Device))
    Into.Device = {};
  for (Transfer &Mine : Into.Pending)
    Mine.HasEvent |= llvm::any_of(
        From.Pending, [](const Transfer &Theirs) { return Theirs.HasEvent; });
  llvm::erase_if(Into.Pending, [&](const Transfer &Mine) {
    return llvm::none_of(From.Pending, [&](const Transfer &Theirs) {
      return Theirs.Started.At == Mine.Started.At &&
             Theirs.Buffer.Target == Mine.Buffer.Target;
    });
  });
  if (!Widen)
    Into.Route = {
        Term::apply(Op::Or, Into.Route.Mask, From.Route.Mask),
        joinConstraints(Into.Route.Constraints, From.Route.Constraints),
        How.Guesses};
  if (How.Lost.empty())
    return;
  // escape() works on the current state.
  const bool IsCurrent = &Into == &Now;
  if (!IsCurrent)
    std::swap(Now, Into);
  for (const Value &Pointer : How.Lost)
    escape(Pointer);
  if (!IsCurrent)
    std::swap(Now, Into);
}

} // namespace clang::tidy::cuda
