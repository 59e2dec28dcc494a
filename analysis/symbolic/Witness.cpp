//===--- Witness.cpp - Values that satisfy conditions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Witness.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <cmath>

namespace clang::tidy::cuda {

/// For one search, besides what each of its clauses is allowed.
static constexpr unsigned MaxMoves = 24, MaxWork = 100000;

std::optional<int64_t> stepsToFlip(Op Kind, int64_t Gap, int64_t Slope) {
  if (!Slope || Gap == INT64_MIN || Slope == INT64_MIN)
    return std::nullopt;
  if (Kind == Op::Equal && !Gap)
    return 1;
  if ((Gap > 0) == (Slope > 0) || (Kind == Op::Equal && Gap % Slope))
    return std::nullopt;
  if (Kind == Op::Equal)
    return -Gap / Slope;
  return (Gap > 0 ? (Gap - 1) / -Slope
                  : std::min(-Gap / Slope, INT64_MAX - 1)) +
         1;
}

void WitnessSearch::add(const Term &Condition) {
  auto [Entry, IsNew] = Roots.try_emplace(Condition.node());
  if (IsNew)
    for (const Term &Part : conjunctsOf(Condition))
      Entry->second.push_back(Terms.add(Part));
  for (const unsigned Root : Entry->second)
    Clauses.push_back({Root});
  if (Operations.size() < Terms.size())
    Cones.clear();
  while (Operations.size() < Terms.size()) {
    const auto &[T, Operands] = Terms[Operations.size()];
    Operations.push_back({T.kind(), T.node() ? T.node()->Type : IntType(),
                          T.isBoolean(), Operands});
    Results.push_back(T.constant().value_or(0));
    Work += 16;
  }
}

void WitnessSearch::evaluate(unsigned At) {
  const auto &[Kind, Type, IsBoolean, Operands] = Operations[At];
  const int64_t L = Results[Operands[0]], R = Results[Operands[1]];
  if (Kind == Op::Select)
    Results[At] = L ? R : Results[Operands[2]];
  else if (Kind >= Op::Add)
    Results[At] = compute(Kind, Type, L, R);
}

void WitnessSearch::set(unsigned Symbol, int64_t Value,
                        const Positions &Affected) {
  Results[Symbol] = Value;
  for (const unsigned At : Affected)
    evaluate(At);
  Work += 1 + Affected.size();
}

static unsigned arity(Op Kind) {
  return Kind < Op::Add        ? 0
         : Kind == Op::Convert ? 1
         : Kind == Op::Select  ? 3
                               : 2;
}

const WitnessSearch::Positions &WitnessSearch::coneOf(unsigned Symbol) {
  auto [Entry, IsNew] = Cones.try_emplace(Symbol);
  if (!IsNew)
    return Entry->second;
  llvm::BitVector Depends(Operations.size());
  Depends.set(Symbol);
  for (unsigned At = Symbol + 1; At < Operations.size(); ++At)
    for (unsigned I = arity(Operations[At].Kind); I-- && !Depends[At];)
      if (Depends[Operations[At].Operands[I]]) {
        Depends.set(At);
        Entry->second.push_back(At);
      }
  return Entry->second;
}

/// In order of evaluation.
WitnessSearch::Positions WitnessSearch::partsOf(unsigned Root,
                                                bool OnlyChosen) const {
  llvm::SmallSetVector<unsigned, 32> Found;
  Found.insert(Root);
  for (unsigned Next = 0; Next < Found.size(); ++Next) {
    const auto &[Kind, Type, IsBoolean, Operands] = Operations[Found[Next]];
    for (unsigned I = 0; I < arity(Kind); ++I)
      if (!OnlyChosen || Kind != Op::Select || I != 1u + !!Results[Operands[0]])
        Found.insert(Operands[I]);
  }
  Positions Parts(Found.begin(), Found.end());
  llvm::sort(Parts);
  return Parts;
}

/// How many comparisons must change for the term \p At to be \p Wanted.
unsigned WitnessSearch::distance(unsigned At, bool Wanted,
                                 unsigned Depth) const {
  if ((Results[At] != 0) == Wanted)
    return 0;
  const auto &[Kind, Type, IsBoolean, Operands] = Operations[At];
  const auto [L, R, Unused] = Operands;
  if (arity(Kind) != 2 || Depth > 6 || !Operations[L].IsBoolean ||
      !Operations[R].IsBoolean)
    return 1;
  if (Kind == Op::Equal && Operations[R].Kind == Op::Constant)
    return distance(L, Wanted == Results[R], Depth);
  if (Kind != Op::And && Kind != Op::Or)
    return 1;
  const unsigned First = distance(L, Wanted, Depth + 1),
                 Second = distance(R, Wanted, Depth + 1);
  return (Kind == Op::And) == Wanted ? First + Second : std::min(First, Second);
}

/// Which of the conditions among \p Parts hold.
uint64_t WitnessSearch::signature(const Positions &Parts) const {
  uint64_t Bits = 0;
  for (const unsigned At : Parts)
    if (Operations[At].IsBoolean)
      Bits = Bits * 3 + Results[At];
  return Bits;
}

/// Values of \p Symbol at which an operation may change its answer.
std::vector<int64_t> WitnessSearch::candidates(unsigned Symbol,
                                               const Positions &Affected) {
  const Term &Own = Terms[Symbol].Formula;
  const int64_t Now = Results[Symbol];
  std::vector<int64_t> Found{0, 1, 2, 8, 32, 64, 256, 1024, 4096, 1 << 20, -1};
  auto Add = [&](__int128 Value, int Spread) {
    for (__int128 Near = Value - Spread; Near <= Value + Spread; ++Near)
      if (Near >= INT64_MIN && Near <= INT64_MAX)
        Found.push_back(Near);
  };
  auto OperandsOf = [&](unsigned At) {
    return std::pair<__int128, __int128>(Results[Operations[At].Operands[0]],
                                         Results[Operations[At].Operands[1]]);
  };
  // The slope is taken over a long way, as division makes short ones flat.
  const int64_t Far = Now < Own.high() - 4096 ? Now + 4096 : Now - 1;
  set(Symbol, Far, Affected);
  const auto There = llvm::map_to_vector<16>(Affected, OperandsOf);
  set(Symbol, Now, Affected);
  for (const auto &[At, Then] : llvm::zip(Affected, There)) {
    const auto [Kind, Type, IsBoolean, Operands] = Operations[At];
    const auto [L, R] = OperandsOf(At);
    if (Found.size() > 64 || Operations[Operands[0]].IsBoolean)
      continue;
    if (isComparison(Kind)) {
      if (const __int128 Rise = Then.second - Then.first - (R - L))
        Add(Now - (R - L) * (Far - Now) / Rise, 1);
      Add(L, 0);
      Add(R, 0);
    } else if (const __int128 Unit = R + (Kind == Op::And);
               Unit > 1 &&
               llvm::is_contained({Op::Rem, Op::Div, Op::And}, Kind)) {
      Add(Now / Unit * Unit, 0);
      Add((Now / Unit + 1) * Unit, 0);
      Add(Now + std::min<__int128>(Unit / 2, 8), 0);
    } else if (!Type.Signed && Kind != Op::Mul) {
      // Where it wraps.
      Add(__int128(Type.max()) - Results[At] + Now, 1);
    }
  }
  llvm::erase_if(Found, [&](int64_t Value) {
    return Value == Now || Value < Own.low() || Value > Own.high();
  });
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Found;
}

void WitnessSearch::repair(Clause &Failed) {
  const Positions Parts = partsOf(Failed.Root, /*OnlyChosen=*/false);
  Positions Variables = partsOf(Failed.Root, /*OnlyChosen=*/true);
  llvm::erase_if(Variables, [&](unsigned At) {
    return Operations[At].Kind != Op::Symbol;
  });
  Failed.Failures.push_back(signature(Parts));
  const unsigned Distance = distance(Failed.Root, true);
  const int64_t FullGain = -int64_t(Failed.Weight) * Distance;
  Work += 4 * Parts.size();

  // The best gain, and then the plainest value.
  std::pair<int64_t, double> Best(INT64_MAX, 0);
  std::pair<unsigned, int64_t> Move;
  for (const unsigned Symbol : Variables) {
    const Positions &Cone = coneOf(Symbol);
    Positions Own;
    std::ranges::set_intersection(Cone, Parts, std::back_inserter(Own));
    auto Cost = [&] {
      int64_t Sum = 0;
      for (const Clause &Other : Clauses)
        Sum +=
            Results[Other.Root] ? 0 : Other.Weight * distance(Other.Root, true);
      Work += Clauses.size() / 4;
      return Sum;
    };
    const int64_t Now = Results[Symbol], Before = Cost();
    std::vector<std::pair<double, int64_t>> ByPlainness;
    for (const int64_t Value : candidates(Symbol, Own)) {
      const double Ratio = (std::abs(double(Value)) + 1) /
                           (std::abs(double(Preferred[Symbol])) + 1);
      ByPlainness.emplace_back(
          std::max(Ratio, 1 / Ratio) * (Value < 0 ? 1e20 : 1), Value);
    }
    llvm::sort(ByPlainness);
    unsigned Weighed = 0;
    for (const auto &[Oddness, Value] : ByPlainness) {
      if (Weighed == 8 || (Best.first <= FullGain && Oddness >= Best.second))
        break;
      set(Symbol, Value, Own);
      if (distance(Failed.Root, true) >= Distance &&
          llvm::is_contained(Failed.Failures, signature(Parts)))
        continue;
      set(Symbol, Value, Cone);
      ++Weighed;
      if (const std::pair Score(Cost() - Before, Oddness); Score < Best) {
        Best = Score;
        Move = {Symbol, Value};
      }
    }
    set(Symbol, Now, Weighed ? Cone : Own);
  }
  if (++Failed.Weight; Best.first != INT64_MAX)
    return set(Move.first, Move.second, coneOf(Move.first));
  // No one symbol is enough, as for a product: all take a step together.
  for (const unsigned Symbol : Variables) {
    const Term &Own = Terms[Symbol].Formula;
    set(Symbol, std::clamp(Results[Symbol] / 8 + 1, Own.low(), Own.high()),
        coneOf(Symbol));
  }
}

std::optional<Witness> WitnessSearch::find(llvm::ArrayRef<Term> Conditions,
                                           const Symbols &Wanted,
                                           Preference Choose) {
  Clauses.clear();
  for (const Term &Condition : Conditions) {
    if (Condition.is(0) || Condition.isUnknown() ||
        Condition.dependsOn(FromData))
      return std::nullopt;
    if (Condition.node())
      add(Condition);
  }
  auto Initial = [&](const Node *Symbol) {
    return std::clamp(Choose(Symbol), Symbol->Low, Symbol->High);
  };
  for (unsigned At = 0; At < Operations.size(); ++At)
    if (Operations[At].Kind == Op::Symbol)
      Results[At] = Initial(Terms[At].Formula.node());
    else
      evaluate(At);
  Preferred = Results;
  Work += Operations.size();

  const uint64_t Limit = Work + MaxWork + 500 * Clauses.size();
  unsigned Moves = 0;
  for (bool Repaired = true; std::exchange(Repaired, false);)
    for (Clause &Next : Clauses) {
      if (Results[Next.Root])
        continue;
      if (++Moves > MaxMoves + Clauses.size() || Next.Weight > MaxMoves / 2 ||
          Work > Limit)
        return std::nullopt;
      Repaired = true;
      repair(Next);
    }
  Witness Found;
  for (const Node *Symbol : Wanted)
    Found.Values[Symbol] = Initial(Symbol);
  for (unsigned At = 0; At < Operations.size(); ++At)
    if (Operations[At].Kind == Op::Symbol)
      Found.Values[Terms[At].Formula.node()] = Results[At];
  return Found;
}

static std::optional<int64_t>
valueOf(const Node *Part, const Witness &Given,
        llvm::SmallDenseMap<const Node *, int64_t, 32> &Known) {
  if (Part->Kind == Op::Constant)
    return Part->Number;
  if (Part->Kind >= Op::Ratio)
    return std::nullopt;
  if (Part->Kind == Op::Symbol)
    return Given.Values.contains(Part) ? std::optional(Given[Part])
                                       : std::nullopt;
  if (const auto Found = Known.find(Part); Found != Known.end())
    return Found->second;
  const auto L = valueOf(Part->Operands[0], Given, Known);
  const unsigned Second = Part->Kind == Op::Convert            ? 0
                          : Part->Kind == Op::Select && L == 0 ? 2
                                                               : 1;
  const auto R =
      L ? valueOf(Part->Operands[Second], Given, Known) : std::nullopt;
  if (!R)
    return std::nullopt;
  return Known[Part] = Part->Kind == Op::Select
                           ? *R
                           : compute(Part->Kind, Part->Type, *L, *R);
}

std::optional<int64_t> Witness::valueOf(const Term &T) const {
  llvm::SmallDenseMap<const Node *, int64_t, 32> Known;
  return T.node() ? cuda::valueOf(T.node(), *this, Known) : T.constant();
}

Symbols Witness::ingredientsOf(llvm::ArrayRef<Term> Terms) const {
  Symbols Found;
  llvm::SmallDenseSet<const Node *, 8> Choices;
  for (std::vector<Term> Work = Terms; !Work.empty();)
    forEachNode(std::exchange(Work, {}), [&](const Node *Part) {
      const Term T = Term::of(Part);
      if (T.kind() == Op::Symbol)
        Found.insert(Part);
      if (T.kind() == Op::Select && Choices.insert(Part).second)
        Work.push_back(T.operand(valueOf(T.left()) == 0 ? 2 : 1));
      return T.kind() != Op::Select;
    });
  return Found;
}

std::vector<Term> relatedTo(Symbols &Wanted, llvm::ArrayRef<Term> Conditions) {
  llvm::DenseMap<const Node *, llvm::SmallVector<unsigned, 2>> Users;
  for (const auto &[Index, Condition] : llvm::enumerate(Conditions))
    for (const Node *Symbol : symbolsOf(Condition))
      Users[Symbol].push_back(Index);
  std::vector<Term> Related;
  std::vector<bool> Taken(Conditions.size());
  for (unsigned Next = 0; Next < Wanted.size(); ++Next)
    for (const unsigned Index : Users.lookup(Wanted[Next]))
      if (!Taken[Index]) {
        Taken[Index] = true;
        Related.push_back(Conditions[Index]);
        Wanted.insert_range(symbolsOf(Conditions[Index]));
      }
  return Related;
}

} // namespace clang::tidy::cuda
