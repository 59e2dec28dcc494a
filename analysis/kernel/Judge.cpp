//===--- Judge.cpp - From a launch to its faults --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Judge.h"
#include "analysis/kernel/Barriers.h"
#include "analysis/kernel/Bounds.h"
#include "analysis/kernel/Races.h"
#include "analysis/resources/Footprint.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/Process.h"
#include <list>

namespace clang::tidy::cuda {

/// For all the launches and instantiations of one kernel as written. Past the
/// first, each launch gets one trial; past the second, each instantiation
/// gets so many launches.
static constexpr uint64_t ThoroughWork = 20'000'000, MaxWork = 100'000'000;

static constexpr size_t MaxShapes = 8;
static constexpr int64_t SmallestSize = 8;
/// For one trial. Races are costly to look for, and seldom differ by block.
static constexpr size_t MaxBlocks = 16, MaxRaceBlocks = 5;

namespace {

/// What the blocks of one trial show, by step.
struct Sightings {
  Sightings(const Trials &Launch, const Trial &Tried, uint64_t &Work);

  BoundsQuery Bounds;
  RaceQuery::Races Races;
  llvm::MapVector<unsigned, DivergentBarrier> Barriers;
  std::optional<unsigned> EndlessLoop;
  int64_t Threads = 0;
  Replay::Outcome Result = Replay::Outcome::Done;
};

class Judge {
public:
  Judge(const Program &Code, const Binding &Bound, ThreadFacts &Facts,
        uint64_t &Work)
      : Code(Code), Launch(Code, Bound), Facts(Facts), Work(Work) {}

  std::optional<Shortfall> run();

private:
  /// Null if no such trial exists, or the kernel refuses it.
  const Sightings *varied(const Trial &From, const Symbols &Varied,
                          int64_t Size);
  /// Whether a fault \p Shows for small, usual and large values of \p Varied.
  bool staysWhatever(const Trial &From, const Symbols &Varied,
                     llvm::function_ref<bool(const Sightings &)> Shows);
  const Sightings &observe(const Trial &Tried);
  Scenario scenario(const Trial &Tried, const Symbols &Shown) const;
  Symbols controlOf(unsigned Index) const {
    return Launch.behind(Code.controlOf(Index), /*Shape=*/true);
  }
  bool isNew(const Expr *First, const void *Second) const {
    return !Reported.contains({First, Second});
  }

  void judgeOverrun(const Trial &Tried, unsigned Index,
                    const BoundsQuery::Overrun &Seen);
  void judgeWraps(const Sightings &Seen);
  void judgeRace(const Trial &Tried, const Sightings &Seen,
                 std::pair<unsigned, unsigned> Steps, Race Fault);
  void judgeBarrier(const Trial &Tried, unsigned Index, DivergentBarrier Fault);
  void judgeReach(const Sightings &Seen);

  const Program &Code;
  Trials Launch;
  ThreadFacts &Facts;
  uint64_t &Work;
  std::list<std::pair<Trial, std::optional<Sightings>>> Observed;
  llvm::DenseSet<std::pair<const Expr *, const void *>> Reported;
};

} // namespace

/// Whether the user has asked to see the work on \p Kernel.
static bool isTraced(const FunctionDecl *Kernel) {
  static const auto Name = llvm::sys::Process::GetEnv("CUDA_TIDY_TRACE");
  return Name && nameOf(Kernel) == *Name;
}

static void trace(const Trials &Launch, const Setting &Given,
                  ArrayRef<Dim3> Blocks, const Sightings &Seen) {
  static constexpr const char *Fillings[] = {"mixed", "zero", "negative",
                                             "large"},
                              *Outcomes[] = {"done", "trapped", "too long"};
  llvm::raw_ostream &Out = llvm::errs() << "trial with ";
  for (const Node *Symbol : llvm::make_first_range(Launch.Bound.Numbers))
    if (Launch.Code.Terms.find(Term::of(Symbol)) ||
        Symbol->Name.contains("Dim.x"))
      Out << Term::of(Symbol) << " = " << Given.Inputs.lookup(Symbol) << ", ";
  Out << Fillings[unsigned(Given.Data)] << " data, in blocks";
  for (const auto &[X, Y, Z] : Blocks)
    Out << " (" << X << ", " << Y << ", " << Z << ')';
  Out << ": " << Outcomes[unsigned(Seen.Result)] << ", "
      << Seen.Bounds.Overruns.size() << " overruns, " << Seen.Races.size()
      << " races, " << Seen.Barriers.size() << " barriers\n";
}

/// The blocks that lie on a boundary or an edge of the grid along every axis.
static std::vector<Dim3> crossings(const Dim3 &Grid, auto Along) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Along[Axis].insert_range(std::array<int64_t, 2>{Grid[Axis] - 1, 0});
  std::vector<Dim3> Blocks;
  for (const int64_t Z : Along[2])
    for (const int64_t Y : Along[1])
      for (const int64_t X : Along[0])
        Blocks.push_back({X, Y, Z});
  return Blocks;
}

Sightings::Sightings(const Trials &Launch, const Trial &Tried, uint64_t &Work)
    : Bounds(Launch.Bound, Tried.Values) {
  const Setting Given = Launch.settingOf(Tried);
  Replay Run(Launch.Code, Given);
  Threads = Run.Threads;
  SmallVector<Dim3, 8> Blocks(1);
  auto Add = [&](Dim3 Block) {
    // Blocks differ only along the axes that the kernel reads.
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (!Launch.Code.Terms.find(Launch.Code.Kernel.BlockIdx[Axis]))
        Block[Axis] = 0;
    if (!llvm::is_contained(Blocks, Block))
      Blocks.push_back(Block);
  };
  Add({Given.Grid[0] - 1, Given.Grid[1] - 1, Given.Grid[2] - 1});
  for (size_t Next = 0; Next < Blocks.size() && Result == Replay::Outcome::Done;
       ++Next) {
    BarrierQuery Waits;
    RaceQuery Shared(!Launch.isBlockKnown());
    Result = Run.run(Blocks[Next], ArrayRef<Query *>({&Bounds, &Waits, &Shared})
                                       .drop_back(Next >= MaxRaceBlocks));
    if (!Next && Work + Run.Work < ThoroughWork)
      for (const Dim3 &Block : crossings(Given.Grid, Run.Boundaries))
        if (Blocks.size() < MaxBlocks)
          Add(Block);
    if (Result == Replay::Outcome::Done && Tried.Data != Filling::Negative)
      for (const auto &Fault : Waits.faults(Run.Threads))
        Barriers.insert(Fault);
    if (Shared.Stale && Launch.Bound.Launched)
      Barriers.insert(*Shared.Stale);
    if (!Waits.hasTeams())
      for (const auto &Fault : Shared.races())
        Races.insert(Fault);
  }
  EndlessLoop = Run.EndlessLoop;
  Work += Run.Work;
  if (isTraced(Launch.Code.Kernel.Kernel))
    trace(Launch, Given, Blocks, *this);
}

const Sightings &Judge::observe(const Trial &Tried) {
  for (const auto &[Old, Seen] : Observed)
    if (Old.Data == Tried.Data && Old.Values == Tried.Values)
      return *Seen;
  auto &[Kept, Seen] = Observed.emplace_back(Tried, std::nullopt);
  return Seen.emplace(Launch, Kept, Work);
}

const Sightings *Judge::varied(const Trial &From, const Symbols &Varied,
                               int64_t Size) {
  const auto Other = Launch.vary(From, Varied, Size);
  const Sightings *Seen = Other ? &observe(*Other) : nullptr;
  return Seen && Seen->Result != Replay::Outcome::Trapped ? Seen : nullptr;
}

bool Judge::staysWhatever(const Trial &From, const Symbols &Varied,
                          llvm::function_ref<bool(const Sightings &)> Shows) {
  if (Varied.empty())
    return true;
  bool IsTested = false;
  // Nor may the condition that the trial was made for hold them back.
  Trial Free = From;
  if (llvm::any_of(symbolsOf(From.Goal),
                   [&](const Node *Symbol) { return Varied.contains(Symbol); }))
    Free.Goal = 1;
  for (const int64_t Size : {1, 4096, 1024, 256, 64, 16, 1 << 20})
    if (const Sightings *Again = varied(Free, Varied, Size)) {
      if (!Shows(*Again))
        return false;
      IsTested = true;
    }
  return IsTested;
}

Scenario Judge::scenario(const Trial &Tried, const Symbols &Shown) const {
  Scenario When{Code.Kernel.Kernel, Launch.Bound.Launched};
  const Symbols Used = Launch.ingredients(Tried);
  for (const Node *Symbol : Shown)
    if (Used.contains(Symbol))
      When.Values.emplace_back(Symbol, Tried.Values[Symbol]);
  llvm::sort(When.Values, [](const auto &A, const auto &B) {
    return A.first->Id < B.first->Id;
  });
  return When;
}

/// A buffer's own sizes, and options, may be any that a caller can give. Other
/// numbers may be tied to them in ways that we cannot see, so the fault must be
/// there whatever those are.
void Judge::judgeOverrun(const Trial &Tried, unsigned Index,
                         const BoundsQuery::Overrun &Seen) {
  const Step &S = Code.Kernel.Steps[Index];
  OutOfBounds Fault = Seen.Fault;
  if (!isNew(S.Where.At, S.Target) || !Tried.IsPlain)
    return;
  const bool NoRoom = S.Target->DynamicShared && Seen.Limit.is(0);
  const Symbols Sizes = symbolsOf(Seen.Limit),
                Own = Fault.BeforeStart ? Symbols() : Sizes,
                Indexing = Code.supportOf(NoRoom ? 0 : S.Offset, false);
  Symbols Direct = Launch.behind(Indexing, /*Shape=*/false),
          Causes = controlOf(Index), Others;
  Direct.insert_range(symbolsOf(roomOf(Launch.Bound, *S.Target).Start));
  // Past the grid's items, it does not matter how large an item is.
  if (!Fault.Extent && !Fault.BeforeStart)
    Direct.clear();
  Causes.insert_range(Direct);
  Causes.insert_range(Launch.behind(Indexing, /*Shape=*/true));
  auto IsFree = [&](const Node *Symbol) {
    return Symbol->Sources == FromRound ||
           ((Symbol->Sources & AnyInput) &&
            (Sizes.contains(Symbol) || Launch.isOption(Symbol)));
  };
  if (llvm::any_of(Own,
                   [&](const Node *Size) { return !Causes.contains(Size); }) ||
      llvm::any_of(Direct, [&](const Node *Symbol) {
        return !IsFree(Symbol) && !Sizes.contains(Symbol);
      }))
    return;
  // Nor need it work for sizes that are next to nothing.
  if (llvm::any_of(
          Tried.Values.ingredientsOf(Seen.Limit), [&](const Node *Size) {
            return !Launch.isOption(Size) && Size->Sources != FromRound &&
                   Tried.Values[Size] < SmallestSize;
          }))
    return;
  // Code that moves vectors may assume that its sizes are multiples of them.
  if (!Own.empty() && !Fault.Guard && S.Size > 4 && Fault.Offset < Fault.Extent)
    return;
  for (const Node *Symbol : Causes)
    if (!IsFree(Symbol) && !NoRoom)
      Others.insert(Symbol);
  // A grid that is rounded up to any block size is meant for any.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (const auto Rounded = asRoundUp(Launch.Bound.grid(Axis));
        Rounded && Rounded->Count.dependsOn(AnyInput))
      Others.remove(Rounded->Group.node());
  if (!staysWhatever(Tried, Others, [&](const Sightings &Again) {
        return Again.Bounds.Overruns.contains(Index) ||
               Again.Bounds.Wraps.contains(Index);
      }))
    return;
  Causes.remove_if([&](const Node *Symbol) {
    return !IsFree(Symbol) && !Sizes.contains(Symbol);
  });
  Fault.When = scenario(Tried, Causes);
  Reported.insert({S.Where.At, S.Target});
  Facts.Overruns.push_back(std::move(Fault));
}

/// Only where the launch itself gives the numbers: any size can be too large.
void Judge::judgeWraps(const Sightings &Seen) {
  const Scenario When{Code.Kernel.Kernel, Launch.Bound.Launched};
  for (auto [Index, Wrap] : Seen.Bounds.Wraps)
    if (Launch
            .behind(Code.supportOf(Code.Kernel.Steps[Index].Offset, true), true)
            .empty() &&
        llvm::all_of(
            controlOf(Index),
            [&](const Node *Symbol) { return Launch.isOption(Symbol); }) &&
        Reported.insert({Wrap.Operation, &Facts.Wraps}).second) {
      Wrap.When = When;
      Facts.Wraps.push_back(Wrap);
    }
  if (const auto Index = Seen.EndlessLoop; Index && controlOf(*Index).empty())
    if (const Expr *Test = Code.Kernel.Steps[*Index].Where.At;
        Test && Reported.insert({Test, &Facts.Wraps}).second)
      Facts.Wraps.push_back({When, Test->IgnoreParenImpCasts(), {}, {}});
}

/// Sizes that differ in a trial may be equal by design, to each other or to the
/// block's, so the race must be there for equal ones too.
void Judge::judgeRace(const Trial &Tried, const Sightings &Seen,
                      std::pair<unsigned, unsigned> Steps, Race Fault) {
  if (!isNew(Fault.Earlier.At, Fault.Later.At))
    return;
  const Symbols Sizes = Launch.sizes();
  bool IsTested = false, Stays = false;
  for (const int64_t Size : {int64_t(4096), Seen.Threads}) {
    // The host's conditions may allow no such sizes.
    const auto Equal = Stays ? std::nullopt : Launch.vary(Tried, Sizes, Size);
    if (!Equal || llvm::any_of(Sizes, [&](const Node *Symbol) {
          return Equal->Values[Symbol] <
                 std::min(Tried.Values[Symbol], WarpSize);
        }))
      continue;
    const Sightings &Again = observe(*Equal);
    IsTested |= Again.Result != Replay::Outcome::Trapped;
    Stays = Again.Races.contains(Steps);
  }
  if (IsTested && !Stays)
    return;
  Symbols Shown = controlOf(Steps.first);
  Shown.insert_range(controlOf(Steps.second));
  Shown.remove_if([&](const Node *Symbol) { return !Launch.isOption(Symbol); });
  Fault.When = scenario(Tried, Shown);
  Reported.insert({Fault.Earlier.At, Fault.Later.At});
  Facts.Races.push_back(std::move(Fault));
}

/// What hidden code gives may always fill its blocks.
void Judge::judgeBarrier(const Trial &Tried, unsigned Index,
                         DivergentBarrier Fault) {
  if (!isNew(Fault.Barrier.At, nullptr) || !Tried.IsPlain)
    return;
  Symbols Causes = controlOf(Index), Hidden;
  for (const Node *Symbol : Causes)
    if (Symbol->Sources == FromHidden)
      Hidden.insert(Symbol);
  if (!staysWhatever(Tried, Hidden, [&](const Sightings &Again) {
        return Again.Barriers.contains(Index);
      }))
    return;
  // A guessed block may part the warps that the kernel keeps whole.
  if (Symbols Rows = symbolsOf(Launch.Bound.block(0));
      !Rows.empty() && !Launch.Bound.block(1).is(1))
    if (const Sightings *Again = varied(Tried, Rows, WarpSize);
        Again && !Again->Barriers.contains(Index))
      return;
  Causes.remove_if(
      [](const Node *Symbol) { return Symbol->Sources == FromHidden; });
  Fault.When = scenario(Tried, Causes);
  Reported.insert({Fault.Barrier.At, nullptr});
  Facts.Barriers.push_back(std::move(Fault));
}

void Judge::judgeReach(const Sightings &Seen) {
  for (const unsigned Index : Seen.Bounds.Taken) {
    const Step &S = Code.Kernel.Steps[Index];
    const auto *Bound = Launch.Bound.Buffers.find(S.Target);
    if (Bound == Launch.Bound.Buffers.end())
      continue;
    if (const Pointer &Given = Bound->second.Given;
        (Given.Freed || Bound->second.IsOutOfReach) &&
        Reported.insert({nullptr, Given.Target}).second)
      Facts.Foreign.push_back(
          {Launch.Bound.Launched, S.Where, Given.Target, Given.Freed});
  }
}

std::optional<Shortfall> Judge::run() {
  std::optional<Shortfall> Why = Shortfall::Trap;
  for (const Trial &Tried : Launch.plan(Work < ThoroughWork)) {
    if (!Why && Work > ThoroughWork)
      break;
    const Sightings &Seen = observe(Tried);
    if (Seen.Result == Replay::Outcome::Trapped)
      continue;
    if (Seen.Result == Replay::Outcome::Done)
      Why.reset();
    else if (Why)
      Why = Shortfall::Steps;
    judgeReach(Seen);
    judgeWraps(Seen);
    for (const auto &[Index, Overrun] : Seen.Bounds.Overruns)
      judgeOverrun(Tried, Index, Overrun);
    for (const auto &[Index, Fault] : Seen.Barriers)
      judgeBarrier(Tried, Index, Fault);
    for (const auto &[Steps, Fault] : Seen.Races)
      judgeRace(Tried, Seen, Steps, Fault);
    if (Seen.Result == Replay::Outcome::TooLong)
      break;
  }
  Work += Launch.work();
  return Why;
}

const Summary *Kernels::summaryOf(const FunctionDecl *Kernel) {
  const Body *Code = isKernel(Kernel) ? TU.userBodyOf(Kernel) : nullptr;
  if (!Code)
    return nullptr;
  const auto [Entry, IsNew] = All.try_emplace(Code->Function, TU, Terms, *Code);
  const Summary &Made = Entry->second.Steps;
  if (IsNew && isTraced(Kernel))
    llvm::errs() << Made;
  if (Made.CutShort)
    Shortfalls.try_emplace(Made.Kernel, *Made.CutShort);
  return &Made;
}

/// Equal for launches whose numbers are the same formulas, whatever their
/// symbols are.
static uint64_t shapeOf(const Program &Code, const Binding &Bound) {
  Tape Terms;
  std::vector<uint64_t> Key;
  auto Add = [&](const Term &T) { Key.push_back(Terms.add(T)); };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Add(Bound.grid(Axis));
    Add(Bound.block(Axis));
  }
  Add(Bound.SharedBytes);
  for (const auto &[Symbol, Given] : Bound.Numbers)
    if (Code.Terms.find(Term::of(Symbol)))
      Add(Given);
  for (const Binding::Buffer &Buffer : llvm::make_second_range(Bound.Buffers)) {
    Add(Buffer.Extent);
    Add(Buffer.Given.Number);
    Key.push_back(Buffer.Given.Freed || Buffer.IsOutOfReach
                      ? uintptr_t(Bound.Launched)
                      : 0);
  }
  for (unsigned At = 0; At < Terms.size(); ++At) {
    const auto &[T, Operands] = Terms[At];
    Key.insert(Key.end(),
               {uint64_t(T.kind()), uint64_t(T.low()), uint64_t(T.high()),
                T.node() ? T.node()->Sources : 0u});
    llvm::append_range(Key, Operands);
  }
  return llvm::stable_hash_combine(Key);
}

void Kernels::judge(const Binding &Bound) {
  const FunctionDecl *Kernel = Bound.Kernel->Kernel;
  Known &Own = All.at(Kernel);
  if (Own.Steps.Steps.empty())
    return;
  uint64_t &Work = Spent[patternOf(Kernel)];
  // Other conditions on the way to a launch may allow other values.
  const Occurrence Where =
      Bound.Launched ? Bound.Launched->Where : Occurrence();
  auto &Places = Own.Judged[shapeOf(Own.Code, Bound)];
  if ((Work > ThoroughWork && Own.IsReplayed && !Places.empty()) ||
      !Places.insert({Where.At, Where.Route}).second)
    return;
  if (Work > MaxWork && Own.Judged.size() > MaxShapes) {
    Shortfalls.try_emplace(Kernel, Shortfall::Steps);
    return;
  }
  const auto Why = Judge(Own.Code, Bound, Facts, Work).run();
  Own.IsReplayed |= !Why;
  if (Why == Shortfall::Steps)
    Shortfalls.try_emplace(Kernel, *Why);
  else if (Why)
    Own.Refused = true;
}

void Kernels::judgeRemaining() {
  for (const Body *Kernel : TU.get<Footprints>().kernels()) {
    const Summary *Made = Kernel->Function->isDependentContext()
                              ? nullptr
                              : summaryOf(Kernel->Function);
    if (!Made)
      continue;
    const Known &Own = All.at(Made->Kernel);
    if (!Own.IsReplayed && (Own.Judged.empty() || Own.Refused))
      judge(Binding(*Made));
    // One that does nothing but trap has nothing left to judge.
    if (!Own.IsReplayed && Own.Refused &&
        llvm::none_of(Made->Steps, [](const Step &S) {
          return S.Is == Step::Trap && S.Guard.is(1);
        }))
      Shortfalls.try_emplace(Made->Kernel, Shortfall::Trap);
  }
}

} // namespace clang::tidy::cuda
