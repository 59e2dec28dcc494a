//===--- Witness.cpp - Values that satisfy conditions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Witness.h"
#include "analysis/symbolic/Tape.h"
#include <cmath>

namespace clang::tidy::cuda {

static constexpr unsigned MaxMoves = 40, MaxWork = 400000;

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

namespace {

using Assignment = llvm::DenseMap<const Node *, int64_t>;

/// A term, ready to be evaluated many times.
struct Formula {
  explicit Formula(const Term &T) : Variables(symbolsOf(T)) {
    Parts.add(T);
    Results.resize(Parts.size());
  }

  std::optional<int64_t> evaluate(const Assignment &Values) {
    for (unsigned I = 0; I < Parts.size(); ++I) {
      const auto &[T, Operands] = Parts[I];
      const int64_t L = Results[Operands[0]], R = Results[Operands[1]];
      if (T.isUnknown() || T.kind() >= Op::Ratio ||
          (T.kind() == Op::Symbol && !Values.contains(T.node())))
        return std::nullopt;
      Results[I] = T.kind() == Op::Constant ? *T.constant()
                   : T.kind() == Op::Symbol ? Values.at(T.node())
                   : T.kind() == Op::Select
                       ? (L ? R : Results[Operands[2]])
                       : compute(T.kind(), T.node()->Type, L, R);
    }
    return Results.back();
  }

  /// How many comparisons must change for the part at \p Index to be \p Wanted.
  unsigned distance(unsigned Index, bool Wanted, unsigned Depth = 0) const {
    const auto &[T, Operands] = Parts[Index];
    if ((Results[Index] != 0) == Wanted)
      return 0;
    if (T.kind() == Op::Equal && T.right().is(0) && T.left().isBoolean())
      return distance(Operands[0], !Wanted, Depth);
    if ((T.kind() != Op::And && T.kind() != Op::Or) || Depth > 8 ||
        !T.left().isBoolean() || !T.right().isBoolean())
      return 1;
    const unsigned L = distance(Operands[0], Wanted, Depth + 1),
                   R = distance(Operands[1], Wanted, Depth + 1);
    return (T.kind() == Op::And) == Wanted ? L + R : std::min(L, R);
  }

  /// Which of its comparisons hold.
  uint64_t signature() const {
    uint64_t Bits = 0;
    for (unsigned I = 0; I < Parts.size(); ++I)
      if (Parts[I].Formula.node() && Parts[I].Formula.isBoolean())
        Bits = Bits * 3 + Results[I];
    return Bits;
  }

  Symbols Variables;
  Tape Parts;
  std::vector<int64_t> Results;
  /// Grows while it stays unmet, so that the search leaves a dead end.
  unsigned Weight = 1;
  /// The ways in which it has failed, so as not to go back to one.
  llvm::SmallVector<uint64_t, 2> Failures;
};

class Search {
public:
  Search(Assignment &Values) : Values(Values), Preferred(Values) {}

  void add(const Term &Condition) {
    Formula &Added = Conditions.emplace_back(Condition);
    for (const Node *Symbol : Added.Variables)
      Users[Symbol].push_back(&Added);
  }

  bool run() {
    unsigned Moves = 0;
    for (bool Failed = true; std::exchange(Failed, false);)
      for (Formula &Condition : Conditions) {
        if (!distance(Condition))
          continue;
        if (++Moves > MaxMoves + Conditions.size() ||
            Work > MaxWork + 200 * Conditions.size())
          return false;
        Failed = true;
        repair(Condition);
      }
    return true;
  }

private:
  unsigned distance(Formula &Condition) {
    Work += Condition.Parts.size();
    return Condition.evaluate(Values)
               ? Condition.distance(Condition.Parts.size() - 1, true)
               : 1;
  }

  int64_t cost(const Node *Symbol) {
    int64_t Sum = 0;
    for (Formula *User : Users[Symbol])
      Sum += User->Weight * distance(*User);
    return Sum;
  }

  /// Values of \p Symbol at which a part of \p Condition may change its answer.
  std::vector<int64_t> candidates(Formula &Condition, const Node *Symbol) {
    const int64_t Now = Values[Symbol];
    std::vector<int64_t> Found{0, 1, 2, -1, Symbol->High};
    for (int64_t Power = 4; Power <= 1 << 20; Power *= Power < 4096 ? 2 : 16)
      Found.push_back(Power);
    auto Add = [&](__int128 Value) {
      for (const __int128 Near : {Value, Value - 1, Value + 1})
        if (Near >= INT64_MIN && Near <= INT64_MAX)
          Found.push_back(Near);
    };
    // The slope is taken over a long way, as division makes short ones flat.
    Values[Symbol] = Now < Symbol->High - 4096 ? Now + 4096 : Now - 1;
    const __int128 Run = __int128(Values[Symbol]) - Now;
    Condition.evaluate(Values);
    const std::vector<int64_t> There = Condition.Results;
    Values[Symbol] = Now;
    Condition.evaluate(Values);
    const std::vector<int64_t> &Here = Condition.Results;
    for (unsigned I = 0; I < Here.size() && Found.size() < 200; ++I) {
      const auto &[T, Operands] = Condition.Parts[I];
      const auto [L, R, Unused] = Operands;
      if (!T.node() || T.kind() == Op::Symbol ||
          (Here[L] == There[L] && Here[R] == There[R] && T.kind() != Op::And &&
           T.kind() != Op::Rem))
        continue;
      if (isComparison(T.kind())) {
        const __int128 Gap = __int128(Here[R]) - Here[L],
                       Rise = __int128(There[R]) - There[L] - Gap;
        if (Rise)
          Add(Now - Gap * Run / Rise);
        Add(Here[L]);
        Add(Here[R]);
      } else if (const __int128 Unit =
                     __int128(Here[R]) + (T.kind() == Op::And);
                 Unit > 1 &&
                 llvm::is_contained({Op::Rem, Op::Div, Op::And}, T.kind())) {
        Add(Now / Unit * Unit);
        Add((Now / Unit + 1) * Unit);
      } else if (T.kind() == Op::Add || T.kind() == Op::Sub) {
        // Where it wraps.
        Add(__int128(T.node()->Type.max()) + 1 - Here[I] + Now);
        Add(__int128(Now) - Here[I]);
      }
    }
    llvm::erase_if(Found, [&](int64_t Value) {
      return Value == Now || Value < Symbol->Low || Value > Symbol->High;
    });
    llvm::sort(Found);
    Found.erase(llvm::unique(Found), Found.end());
    return Found;
  }

  void repair(Formula &Condition) {
    // The best gain, and then the plainest value.
    std::tuple<int64_t, bool, double> Best(0, false, 0);
    std::pair<const Node *, int64_t> Move{};
    Condition.Failures.push_back(Condition.signature());
    for (const Node *Symbol : Condition.Variables) {
      const int64_t Now = Values[Symbol], Before = cost(Symbol);
      for (const int64_t Value : candidates(Condition, Symbol)) {
        if (Work > 2 * (MaxWork + 200 * Conditions.size()))
          break;
        Values[Symbol] = Value;
        const std::tuple Score(
            cost(Symbol) - Before, Value < 0,
            std::abs(std::log((std::abs(double(Value)) + 1) /
                              (std::abs(double(Preferred[Symbol])) + 1))));
        const bool IsNew =
            std::get<0>(Score) < 0 ||
            !llvm::is_contained(Condition.Failures, Condition.signature());
        if (IsNew && (!Move.first || Score < Best)) {
          Best = Score;
          Move = {Symbol, Value};
        }
      }
      Values[Symbol] = Now;
    }
    // No one symbol is enough, as for a product: all take a step together.
    if (Move.first)
      Values[Move.first] = Move.second;
    else
      for (const Node *Symbol : Condition.Variables)
        Values[Symbol] = std::clamp<int64_t>(
            Condition.Weight % 4 ? Values[Symbol] / 4 + 1 : 1, Symbol->Low,
            Symbol->High);
    ++Condition.Weight;
  }

  Assignment &Values, Preferred;
  std::deque<Formula> Conditions;
  llvm::DenseMap<const Node *, llvm::SmallVector<Formula *, 2>> Users;
  uint64_t Work = 0;
};

} // namespace

std::optional<Witness> Witness::find(llvm::ArrayRef<Term> Conditions,
                                     const Symbols &Wanted,
                                     Preference Preferred) {
  Witness Found;
  Symbols All = symbolsOf(Conditions);
  All.insert_range(Wanted);
  for (const Node *Symbol : All)
    Found.Values[Symbol] =
        std::clamp(Preferred(Symbol), Symbol->Low, Symbol->High);
  Search Repair(Found.Values);
  for (const Term &Condition : Conditions)
    for (const Term &Part : conjunctsOf(Condition)) {
      if (Part.is(0) || Part.isUnknown())
        return std::nullopt;
      Repair.add(Part);
    }
  return Repair.run() ? std::optional(std::move(Found)) : std::nullopt;
}

std::optional<int64_t> Witness::valueOf(const Term &T) const {
  return T.node() ? Formula(T).evaluate(Values) : T.constant();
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
