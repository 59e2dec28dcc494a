//===--- BlockRun.cpp - One block of threads, in step ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/BlockRun.h"
#include "analysis/resources/Footprint.h"

namespace clang::tidy::cuda {

static constexpr uint64_t MaxStepsPerBlock = 60000;

BlockRun::BlockRun(Unit &TU, Arena &Objects, ThreadFacts &Facts, Scenario When,
                   Valuation &Sizes, bool LastBlock)
    : Machine(TU, Objects, /*OnDevice=*/true), Facts(Facts), When(When),
      Sizes(Sizes),
      Threads(*(Sizes.Block[0] * Sizes.Block[1] * Sizes.Block[2]).constant()),
      FirstOwnObject(Objects.mark()), Log(Threads, Sizes.BlockGuessed) {
  MaxSteps = MaxStepsPerBlock;
  int64_t Stride = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Size = *Sizes.Block[Axis].constant();
    std::vector<int64_t> Ids(Size == 1 ? 1 : Threads);
    for (size_t Lane = 0; Lane < Ids.size(); ++Lane)
      Ids[Lane] = Lane / Stride % Size;
    ThreadIdx[Axis] = Term::lanes(std::move(Ids));
    ThreadIdx[Axis].Guesses = Sizes.Block[Axis].Guesses;
    BlockIdx[Axis] = LastBlock ? Sizes.Grid[Axis] - 1 : 0;
    Stride *= Size;
  }
}

ThreadId BlockRun::threadId(size_t Lane) const {
  ThreadId Id{.Lane = static_cast<int64_t>(Lane)};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Id.Thread[Axis] = ThreadIdx[Axis].lane(Lane);
    Id.Block[Axis] = BlockIdx[Axis].lane(0);
  }
  if (Sizes.Block[0].is(Threads) && Sizes.Grid[1].is(1) && Sizes.Grid[2].is(1))
    Id.Global = Id.Block[0] * Threads + Lane;
  return Id;
}

Term BlockRun::linearId() const {
  return (ThreadIdx[2] * Sizes.Block[1] + ThreadIdx[1]) * Sizes.Block[0] +
         ThreadIdx[0];
}

Scenario BlockRun::scenario(GuessSet Guesses) const {
  return {When.Kernel, When.Launched,
          Guesses ? std::optional(Sizes.Trial) : std::nullopt};
}

static bool isCount(const ASTContext &Context, QualType Type) {
  return Type->isIntegerType() && !Type->isEnumeralType() &&
         sizeOf(Context, Type) >= 4;
}

Term BlockRun::import(const Term &Number, QualType Type) {
  if (Number.kind() == Op::Unknown ||
      (Number.isConcrete() && !Type->isFloatingType()))
    return Number;
  return isCount(Context, Type) || Type->isPointerType()
             ? Sizes.resolve(Number)
             : Term::unknown(Number.uniformity());
}

Value BlockRun::bindParameter(const ParmVarDecl *Parameter,
                              const Value *Given) {
  const QualType Type = Parameter->getType();
  if (Type->isRecordType()) {
    // Each thread gets its own copy of the bytes.
    const Value Copy = temporary(Type);
    Copy.Target->Fresh = false;
    Parameters.insert(Copy.Target);
    if (const Contents *Known =
            Given && Given->Target ? Now.Memory.find(*Given->Target) : nullptr;
        Known && Given->Number.is(0)) {
      const auto Cells = Known->Cells;
      Now.Memory.edit(*Copy.Target).Cells = Cells;
    }
    return Copy;
  }
  Value Bound = Given ? *Given : unknownOf(Type);
  if (Type->isPointerType() && !Bound.Target && !Bound.Function &&
      !Bound.isNull())
    Bound = unknownOf(Type);
  Bound.Number = import(Bound.Number, Type);
  if (isCount(Context, Type) && !Bound.Target) {
    if (!Bound.Number.isConcrete())
      Bound.Number = Sizes.guess(/*IsInput=*/!When.Launched);
    Counts.emplace_back(Parameter, Bound.Number);
  }
  return Bound;
}

void BlockRun::run(const Body &Kernel, const HostView &Host) {
  Now.Memory = Host.Known.Memory;
  HostGlobals = Host.Globals;
  Log.TrustsWarps = TU.get<Footprints>().of(Kernel.Function)->SkipsBarrier;
  const ArrayRef<Value> Arguments = Host.Arguments;
  Invocation Call{.Callee = Kernel.Function};
  for (auto [Index, Parameter] : llvm::enumerate(Kernel.Function->parameters()))
    Call.Args.push_back(bindParameter(
        Parameter, Index < Arguments.size() ? &Arguments[Index] : nullptr));
  enter(Kernel, Call);
  finish();
}

void BlockRun::describeGlobal(Object &O, const VarDecl *Var) {
  if (isShared(Var)) {
    O.Where = Space::Shared;
    if ((O.DynamicShared = Var->hasExternalStorage()))
      O.Extent = Sizes.SharedBytes;
    return;
  }
  if (!isLibrary(Var)) {
    if (!isDeviceSymbol(Var) && !isManaged(Var))
      return;
    O.Where = Space::Symbol;
    // It holds the pointers that the host has put there.
    if (Object *Twin = HostGlobals
                           ? HostGlobals->lookup(Var->getCanonicalDecl())
                           : nullptr) {
      Twins[&O] = Twin;
      if (const Contents *Known = Now.Memory.find(*Twin))
        O.Initial = new Contents(*Known);
    }
    return;
  }
  const StringRef Name = nameOf(Var);
  ReadsBlockIndex |= Name == "blockIdx";
  const Term *Axes = Name == "threadIdx"  ? ThreadIdx
                     : Name == "blockIdx" ? BlockIdx
                     : Name == "blockDim" ? Sizes.Block
                     : Name == "gridDim"  ? Sizes.Grid
                                          : nullptr;
  if (!Axes)
    return;
  O.Initial = new Contents;
  for (int64_t Axis = 0; Axis < 3; ++Axis)
    O.Initial->Cells.push_back({4 * Axis, 4, Axes[Axis]});
}

Value BlockRun::readUnknown(const Value &Address, QualType Type,
                            const ValueDecl *Storage) {
  const Object *Target = Address.Target;
  const Contents *Known = Target ? Now.Memory.find(*Target) : nullptr;
  const bool IsParameter =
      Parameters.contains(Target) && (!Known || !Known->Epoch);
  if (!Target || (Target->Where == Space::Local && !IsParameter) ||
      Type.isVolatileQualified())
    return Term::unknown(Uniformity::Unknown);
  if (Address.Number.uniformity() == Uniformity::Uniform) {
    if (IsParameter && Address.Number.constant() && isCount(Context, Type)) {
      const Value Guessed = Sizes.guess(/*IsInput=*/false);
      poke(Address, bytesOf(Type), Guessed);
      return Guessed;
    }
    return Type->isPointerType() ? Machine::readUnknown(Address, Type, Storage)
                                 : Value();
  }
  // Data differs between threads only if the threads here read different
  // places.
  SmallVector<int64_t, 256> Places;
  if (Address.Number.kind() == Op::Lanes)
    for (size_t Lane = 0; Lane < Threads; ++Lane)
      if (Now.Route.Mask.lane(Lane))
        Places.push_back(Address.Number.lane(Lane));
  if (IsParameter || llvm::all_equal(Places))
    return Term::unknown(Uniformity::Unknown);
  if (Target->Where == Space::Shared || Type->isPointerType())
    return Term::unknown(Uniformity::ByAnyData);
  if (!llvm::is_sorted(Places))
    llvm::sort(Places);
  return Term::unknown(std::ranges::adjacent_find(Places) == Places.end()
                           ? Uniformity::ByData
                           : Uniformity::ByGroupData);
}

void BlockRun::onAccess(const Value &Address, int64_t Size, AccessKind Kind,
                        const Expr *E, const Value &Stored) {
  Object *Target = Address.Target;
  if (!Target || !E || (Target->Where == Space::Local && Address.Number.is(0)))
    return;
  Steps += Threads / 32;
  if (Object *Twin = Kind != AccessKind::Read ? Twins.lookup(Target) : nullptr)
    Written.insert(Twin);
  if (isFromHost(*Target)) {
    if (Kind != AccessKind::Read)
      Written.insert(Target);
    const Contents *Known = Now.Memory.find(*Target);
    const Occurrence Freed = Known ? Known->Freed : Occurrence();
    if ((Freed || Target->Where == Space::Symbol ||
         (isPageable(Target->Where) &&
          (!Target->Registered || (Known && Known->Unregistered)))) &&
        Seen.insert({nullptr, Target}).second)
      Facts.Foreign.push_back({When.Launched, here(E), Target, Freed});
  }
  checkBounds(Address, Size, Kind != AccessKind::Read, E);
  if (Target->Where != Space::Shared)
    return;
  // An address that hinges on a trial value may be one that never occurs.
  GuessSet Allowed = 0;
  for (const Term &Axis : Sizes.Block)
    Allowed |= Axis.Guesses;
  // So may a second round of a loop over blocks, if the grid covers them all.
  const Term Offset = (Address.Number.Guesses & ~Allowed) ||
                              (Now.Route.Guesses & Sizes.LostGrid)
                          ? Term()
                          : Address.Number;
  Log.record({Target, Offset, Size, Kind, Stored.Number, here(E), Now.Route,
              E->getType().isVolatileQualified()},
             Returned);
}

void BlockRun::onCounterOverflow(const Expr *Test) {
  if (!Now.Route.Constraints)
    Facts.Wraps.push_back({scenario(0), Test, {}, threadId(0)});
}

void BlockRun::onCompare(const BinaryOperator *E, const Term &L,
                         const Term &R) {
  const bool IndexOnLeft = E->getOpcode() == BO_GT || E->getOpcode() == BO_LE;
  const Term &Index = IndexOnLeft ? L : R, &Bound = IndexOnLeft ? R : L;
  if (!Index.isConcrete() || !Bound.constant() || Bound.is(0))
    return;
  // Without threads to tell the sides apart, only the usual spelling counts.
  if (!IndexOnLeft && Index.kind() != Op::Lanes)
    return;
  llvm::erase_if(Guards, [E](const LooseGuard &Old) { return Old.Test == E; });
  if (Term Equal = Term::apply(Op::Equal, Index, Bound);
      !Equal.is(0) && Guards.size() < 8)
    Guards.push_back({E, std::move(Equal), Bound, Index.lane(0)});
}

void BlockRun::checkBounds(const Value &Address, int64_t Size, bool Writes,
                           const Expr *E) {
  const Object &Target = *Address.Target;
  const Term &Offset = Address.Number;
  if (Target.Blurred || Size <= 0 || Now.Route.Constraints)
    return;
  const Term Extent =
      isFromHost(Target) ? Sizes.resolve(Target.Extent) : Target.Extent;
  const auto Limit = Extent.constant();
  const bool NoRoom = Target.DynamicShared && Limit == 0;
  if (!Offset.isConcrete() && !NoRoom)
    return;
  if (Offset.Overflow) {
    size_t Last = 0;
    anyActive(Offset, [&](size_t Lane) { return Last = Lane, false; });
    if (!Offset.Guesses && Seen.insert({Offset.Overflow, nullptr}).second)
      Facts.Wraps.push_back(
          {scenario(0), Offset.Overflow, here(E), threadId(Last)});
    return;
  }

  // With no extent, a guard that admits item N of a grid made for N is enough,
  // if the items are counted from zero.
  const LooseGuard *Guard = nullptr;
  if (!Limit && Offset.kind() == Op::Lanes && Target.Where != Space::Shared &&
      Target.Where != Space::Local)
    for (const LooseGuard &Loose : Guards)
      for (const auto &[Count, Group] : Sizes.Covered)
        if (Count.same(Loose.Bound) &&
            Term::apply(Op::Rem, Loose.First, Group).is(0) &&
            Count.Guesses == Loose.Bound.Guesses &&
            (Offset.Guesses & Count.Guesses) &&
            Loose.Equal.kind() == Op::Lanes &&
            (Now.Route.Guesses & Count.Guesses))
          Guard = &Loose;
  const bool Allocated = Target.From != Family::None || Target.IsVariable;
  auto IsBad = [&](size_t Lane) {
    if (Guard)
      return Guard->Equal.lane(Lane) != 0;
    return NoRoom ||
           (Offset.lane(Lane) < 0
                ? Allocated
                : Limit && Allocated && Offset.lane(Lane) > *Limit - Size);
  };
  std::optional<size_t> First;
  size_t Last = 0;
  for (size_t Lane = 0; Lane < Threads; ++Lane)
    if (Now.Route.Mask.lane(Lane) && IsBad(Lane)) {
      First = First.value_or(Lane);
      Last = Lane;
    }
  if (!First)
    return;
  if (Sizes.BlockGuessed && Target.Where == Space::Shared)
    Log.distrust(&Target);

  // The fault must hold whatever the inputs are: the index, its guards and the
  // extent have to be made of the same ones.
  const int64_t At = Offset.isConcrete() ? Offset.lane(*First) : 0;
  const bool Before =
      !Guard && !NoRoom &&
      (At < 0 || (!Offset.Guesses && At / Size >> 12 == 0xfffff));
  const GuessSet Used = NoRoom ? 0 : Offset.Guesses,
                 Control = Now.Route.Guesses, Room = Extent.Guesses;
  if (Guard) {
    if (Guard->Bound.Guesses & WildGuess)
      return;
  } else if (((Used | Room | (NoRoom ? 0 : Control)) & WildGuess) ||
             (Used & ~Room) || (Control & ~(Room | Sizes.GridGuesses)) ||
             (!Before && (Room & ~(Used | Control | Sizes.GridGuesses))) ||
             (!When.Launched && Control)) {
    return;
  }
  // Code that moves vectors may assume that its sizes are multiples of them.
  if (!Guard && Room && Size > 4 && (At < Limit || Sizes.Trial % 8))
    return;
  if (!Seen.insert({E, &Target}).second)
    return;

  OutOfBounds Fact{scenario(Used | Room | (Guard ? Control : 0)),
                   here(E),
                   Writes,
                   Before,
                   Target,
                   isFromHost(Target) ? &Target : nullptr,
                   Guard ? std::nullopt : Limit,
                   At,
                   Size,
                   threadId(*First),
                   threadId(Last)};
  for (const LooseGuard &Loose : Guards)
    if (!Before &&
        !anyActive(Offset,
                   [&](size_t Lane) {
                     return IsBad(Lane) && !Loose.Equal.lane(Lane);
                   }) &&
        (Guard || Loose.Equal.kind() == Op::Lanes || At == Limit))
      Fact.Guard = Loose.Test;
  for (const auto &[Parameter, Count] : Counts)
    if (Limit && Count.is(*Limit / Size) && !Fact.Count)
      Fact.Count = Parameter;
  Facts.Overruns.push_back(std::move(Fact));
}

} // namespace clang::tidy::cuda
