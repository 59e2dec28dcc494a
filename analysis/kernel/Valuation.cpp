//===--- Valuation.cpp - Trial values for unknown inputs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Valuation.h"

namespace clang::tidy::cuda {

/// In order of preference. Code may fairly assume a multiple of its vector
/// width, so the least aligned come only if a better one divides exactly.
static constexpr int64_t Trials[] = {1000, 1004, 1001, 1056, 1152, 1280, 1024};

Term Valuation::guess(bool IsInput) {
  Term Result = Trial;
  Result.Guesses = NextBit < 31 ? 1u << NextBit++ : WildGuess;
  if (!IsInput || Contradicted)
    Result.Guesses |= WildGuess;
  return Result;
}

Term Valuation::assign(const Term &Symbol, int64_t Number) {
  auto [Entry, IsNew] = Assigned.try_emplace(Symbol.symbolId(), Number);
  if (IsNew)
    Entry->second.Guesses = guess(Symbol.isInput()).Guesses;
  return Entry->second;
}

Term Valuation::resolve(const Term &T) {
  const Term Result =
      T.substitute([&](const Term &Symbol) { return assign(Symbol, Trial); });
  return Result.isConcrete() ? Result : Term::unknown(T.uniformity());
}

void Valuation::chooseTrial(const Launch &L, const PathConstraint *Conditions) {
  llvm::SmallDenseSet<int64_t, 8> Relevant;
  auto Collect = [&](const Term &T) {
    T.substitute([&](const Term &Symbol) {
      Relevant.insert(Symbol.symbolId());
      return Term();
    });
  };
  llvm::for_each(L.Grid, Collect);
  llvm::for_each(L.Block, Collect);
  for (const Pointer &Argument : L.Arguments)
    Collect(Argument.Number);

  std::optional<int64_t> Allowed;
  for (int64_t Candidate : Trials) {
    auto Try = [&](const Term &T) {
      return T.substitute([&](const Term &Symbol) {
        auto Found = Assigned.find(Symbol.symbolId());
        return Found != Assigned.end()                ? Found->second
               : Relevant.contains(Symbol.symbolId()) ? Term(Candidate)
                                                      : Term();
      });
    };
    bool Satisfied = true;
    for (const PathConstraint *D = Conditions;
         D && Satisfied && !Relevant.empty(); D = D->Outer)
      if (const auto Number = Try(D->Condition).constant())
        Satisfied = (*Number != 0) == D->Holds;
    if (!Satisfied)
      continue;
    const auto Rounded = asRoundUp(L.Grid[0]);
    if (!Rounded ||
        !Try(Term::apply(Op::Rem, Rounded->Count, Rounded->Group)).is(0)) {
      Trial = Candidate;
      return;
    }
    Allowed = Allowed.value_or(Candidate);
  }
  Trial = Allowed.value_or(Trial);
  Contradicted = !Allowed;
  if (Contradicted) {
    for (Term &Number : llvm::make_second_range(Assigned))
      Number.Guesses |= WildGuess;
    for (Term &Axis : Block)
      if (Axis.Guesses)
        Axis.Guesses |= WildGuess;
  }
}

Valuation::Valuation(const Launch *L, const PathConstraint *Conditions,
                     bool TwoDimensional, std::optional<int64_t> LaunchBound)
    : Trial(Trials[0]) {
  // A small block is part of any larger one, so what it shows, they do too.
  const int64_t Small[] = {
      TwoDimensional ? 16 : std::min(LaunchBound.value_or(64), MaxBlockThreads),
      TwoDimensional ? 4 : 1, 1};
  bool Valid = L;
  if (L) {
    // A symbol that the host has found equal to a constant needs no guess.
    for (const PathConstraint *D = Conditions; D; D = D->Outer)
      if (const Term &Test = D->Condition;
          D->Holds && Test.kind() == Op::Equal &&
          Test.left().kind() == Op::Symbol && Test.right().constant())
        Assigned.try_emplace(Test.left().symbolId(), Test.right());
    int64_t Threads = 1;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Block[Axis] = L->Block[Axis].substitute([&](const Term &Symbol) {
        return assign(Symbol, std::max<int64_t>(Small[Axis], 2));
      });
      const int64_t Size = Block[Axis].constant().value_or(0);
      Valid &= Size > 0 && Size <= MaxBlockThreads &&
               (Threads *= Size) <= MaxBlockThreads;
    }
    chooseTrial(*L, Conditions);
  }
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!Valid) {
      Block[Axis] = Small[Axis];
      Block[Axis].Guesses = guess(!L).Guesses;
    }
    BlockGuessed |= Block[Axis].Guesses != 0;
    Grid[Axis] = L ? resolve(L->Grid[Axis]) : Term();
    if (Grid[Axis].constant().value_or(0) <= 0 ||
        Grid[Axis].constant() > MaxGridDim[Axis]) {
      Grid[Axis] = Axis == 0 || (Axis == 1 && TwoDimensional)
                       ? llvm::divideCeil(Trial, *Block[Axis].constant())
                       : 1;
      Grid[Axis].Guesses = guess(!L).Guesses;
    } else if (const auto Rounded = asRoundUp(L->Grid[Axis])) {
      Covered.push_back({resolve(Rounded->Count), resolve(Rounded->Group)});
    }
    if (L && (Grid[Axis].Guesses & WildGuess)) {
      const GuessSet Mark = guess(/*IsInput=*/false).Guesses;
      Grid[Axis].Guesses |= Mark;
      LostGrid |= Mark & ~WildGuess;
    }
    GridGuesses |= Grid[Axis].Guesses;
  }
  if (L)
    SharedBytes = resolve(L->SharedBytes);
}

} // namespace clang::tidy::cuda
