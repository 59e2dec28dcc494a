//===--- Term.cpp - Integer values ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Term.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace clang::tidy::cuda {

/// Larger formulas become unknown, which bounds the work on any one term.
static constexpr unsigned MaxFormulaSize = 96;

Uniformity combined(Uniformity A, Uniformity B) { return std::max(A, B); }

Term Term::unknown(Uniformity S) {
  Term Result;
  Result.Variation = S == Uniformity::ById ? Uniformity::Unknown : S;
  return Result;
}

Term Term::symbol(int64_t Id, bool IsInput) {
  Term Result(Id);
  Result.Kind = Op::Symbol;
  Result.Input = IsInput;
  return Result;
}

Term Term::lanes(std::vector<int64_t> Values) {
  if (llvm::all_equal(Values))
    return Values.front();
  Term Result;
  Result.Kind = Op::Lanes;
  Result.Variation = Uniformity::ById;
  Result.Parts = new Node;
  Result.Parts->Lanes = std::move(Values);
  return Result;
}

template <typename Function>
static Term eachLane(const Term &L, const Term &R, Function Compute) {
  const size_t Count = std::max(L.laneCount(), R.laneCount());
  if (Count == 1)
    return static_cast<int64_t>(Compute(L.lane(0), R.lane(0)));
  std::vector<int64_t> Values(Count);
  for (size_t I = 0; I < Count; ++I)
    Values[I] = Compute(L.lane(I), R.lane(I));
  return Term::lanes(std::move(Values));
}

static Term fold(Op Kind, const Term &L, const Term &R, bool Signed) {
  using U = uint64_t;
  using S = int64_t;
  auto Below = [Signed](S A, S B) { return Signed ? A < B : U(A) < U(B); };
  switch (Kind) {
  case Op::Add:
    return eachLane(L, R, [](U A, U B) { return A + B; });
  case Op::Sub:
    return eachLane(L, R, [](U A, U B) { return A - B; });
  case Op::Mul:
    return eachLane(L, R, [](U A, U B) { return A * B; });
  case Op::Div:
  case Op::Rem:
    if (R.is(0))
      return Term::unknown(L.uniformity());
    // A lane that divides by zero is one that a guard has switched off.
    return eachLane(L, R, [=](S A, S B) -> U {
      if (B == 0)
        return 0;
      if (!Signed)
        return Kind == Op::Div ? U(A) / U(B) : U(A) % U(B);
      if (B == -1)
        return Kind == Op::Div ? -U(A) : 0;
      return Kind == Op::Div ? A / B : A % B;
    });
  case Op::Shl:
    return eachLane(L, R, [](U A, U B) { return B < 64 ? A << B : 0; });
  case Op::Shr:
    return eachLane(L, R, [=](S A, U B) -> U {
      return B > 63 ? 0 : Signed ? A >> B : U(A) >> B;
    });
  case Op::And:
    return eachLane(L, R, std::bit_and<U>());
  case Op::Or:
    return eachLane(L, R, std::bit_or<U>());
  case Op::Xor:
    return eachLane(L, R, std::bit_xor<U>());
  case Op::Less:
    return eachLane(L, R, Below);
  case Op::Equal:
    return eachLane(L, R, std::equal_to<S>());
  case Op::Min:
    return eachLane(L, R, [=](S A, S B) { return Below(A, B) ? A : B; });
  case Op::Max:
    return eachLane(L, R, [=](S A, S B) { return Below(A, B) ? B : A; });
  default:
    return {};
  }
}

Term Term::combine(Op Kind, const Term &L, const Term &R, bool Signed) {
  if (L.Kind == Op::Ratio || R.Kind == Op::Ratio)
    return {};
  if (Kind == Op::Either && L.same(R))
    return L;
  if (Kind < Op::Ratio && L.isConcrete() && R.isConcrete())
    return fold(Kind, L, R, Signed);
  if (((Kind == Op::Add || Kind == Op::Sub) && R.is(0)) ||
      ((Kind == Op::Mul || Kind == Op::Div) && R.is(1)))
    return L;
  if ((Kind == Op::Add && L.is(0)) || (Kind == Op::Mul && L.is(1)))
    return R;
  if ((Kind == Op::Sub || Kind == Op::Less || Kind == Op::Equal) && L.same(R))
    return Kind == Op::Equal;
  const Uniformity Both = combined(L.Variation, R.Variation);
  if (L.Kind == Op::Unknown || R.Kind == Op::Unknown ||
      Both != Uniformity::Uniform || unsigned(L.Size) + R.Size > MaxFormulaSize)
    return unknown(Both);
  Term Result;
  Result.Kind = Kind;
  Result.Size = L.Size + R.Size + 1;
  Result.Parts = new Node;
  Result.Parts->Operands = {L, R};
  return Result;
}

void Term::inheritUnits(Op Kind, const Term &L, const Term &R) {
  SizeOf = L.SizeOf ? L.SizeOf : R.SizeOf;
  SizeOfPower = MixedUnits;
  if (!L.SizeOfPower && !R.SizeOfPower)
    SizeOfPower = 0;
  else if (L.SizeOfPower == MixedUnits || R.SizeOfPower == MixedUnits)
    return;
  else if (Kind == Op::Mul && L.SizeOfPower + R.SizeOfPower <= 2)
    SizeOfPower = L.SizeOfPower + R.SizeOfPower;
  else if (Kind == Op::Div && L.SizeOfPower == R.SizeOfPower)
    SizeOfPower = 0;
  if (SizeOfPower <= 0)
    SizeOf = nullptr;
}

Term Term::apply(Op Kind, const Term &L, const Term &R, bool Signed) {
  Term Result = combine(Kind, L, R, Signed);
  Result.Guesses = L.Guesses | R.Guesses;
  Result.inheritUnits(Kind, L, R);
  // Masking or dividing a wrapped value is how hashes are made.
  const bool Linear = Kind == Op::Add || Kind == Op::Sub || Kind == Op::Mul;
  Result.Overflow = !Linear ? nullptr : L.Overflow ? L.Overflow : R.Overflow;
  return Result;
}

Term Term::select(const Term &Mask, const Term &IfSet, const Term &IfClear) {
  Term Result = unknown(Uniformity::Unknown);
  if (IfSet.isConcrete() && IfClear.isConcrete()) {
    std::vector<int64_t> Values(
        std::max({Mask.laneCount(), IfSet.laneCount(), IfClear.laneCount()}));
    for (size_t I = 0; I < Values.size(); ++I)
      Values[I] = (Mask.lane(I) ? IfSet : IfClear).lane(I);
    Result = lanes(std::move(Values));
  } else if (const Uniformity Both =
                 combined(IfSet.uniformity(), IfClear.uniformity());
             isGlobalData(Both)) {
    Result = unknown(Both);
  }
  Result.Guesses = Mask.Guesses | IfSet.Guesses | IfClear.Guesses;
  return Result;
}

Term Term::either(const Term &Condition, const Term &Then, const Term &Else) {
  Term Result = apply(Op::Either, Then, Else);
  if (!Then.same(Else) && Result.Kind == Op::Either &&
      Condition.Kind != Op::Unknown &&
      unsigned(Result.Size) + Condition.Size <= MaxFormulaSize) {
    Result.Parts->Operands.push_back(Condition);
    Result.Size += Condition.Size;
  }
  return Result;
}

bool Term::mentions(const Term &Symbol) const {
  return same(Symbol) ||
         (isFormula() && llvm::any_of(Parts->Operands, [&](const Term &Part) {
            return Part.mentions(Symbol);
          }));
}

bool Term::same(const Term &Other) const {
  if (Kind != Other.Kind || Kind == Op::Unknown)
    return false;
  if (!Parts)
    return Number == Other.Number;
  if (Parts == Other.Parts)
    return true;
  if (Kind == Op::Lanes)
    return Parts->Lanes == Other.Parts->Lanes;
  // Two choices between the same values may have gone different ways.
  return Kind != Op::Either && left().same(Other.left()) &&
         right().same(Other.right());
}

void Term::copyOrigin(const Term &From) {
  Guesses = From.Guesses;
  SizeOfPower = From.SizeOfPower;
  SizeOf = From.SizeOf;
  Overflow = From.Overflow;
}

Term Term::convert(IntType Type) const {
  if (Type.Bits >= 64)
    return *this;
  if (!isConcrete())
    return Type.Bits >= 32 || Kind == Op::Less || Kind == Op::Equal
               ? *this
               : unknown(Variation);
  auto Wrap = [Type](int64_t A, int64_t) -> int64_t {
    return Type.Signed ? llvm::SignExtend64(A, Type.Bits)
                       : A & llvm::maskTrailingOnes<uint64_t>(Type.Bits);
  };
  if (Kind == Op::Lanes &&
      llvm::all_of(Parts->Lanes, [&](int64_t A) { return Wrap(A, 0) == A; }))
    return *this;
  Term Result = eachLane(*this, 0, Wrap);
  Result.copyOrigin(*this);
  return Result;
}

Term Term::isNonZero() const {
  return Kind == Op::Less || Kind == Op::Equal ? *this : isZero().isZero();
}

Term Term::substitute(llvm::function_ref<Term(const Term &)> ValueOf) const {
  if (Kind == Op::Symbol)
    return ValueOf(*this);
  if (!isFormula())
    return *this;
  if (Kind == Op::Either) {
    // An input that replaces a default says more than the default does.
    auto Overrides = [&](const Term &Side) {
      return Side.isInput() && !Parts->Operands[2].mentions(Side);
    };
    if (Parts->Operands.size() > 2 && !Overrides(left()) && !Overrides(right()))
      if (const Term Test = Parts->Operands[2].substitute(ValueOf);
          Test.constant()) {
        Term Side = (Test.is(0) ? right() : left()).substitute(ValueOf);
        Side.Guesses |= Test.Guesses;
        return Side;
      }
    Term Side = (right().isInput() ? right() : left()).substitute(ValueOf);
    // The branch that chose this side may rule out the rest of the scenario.
    if (!left().isInput() && !right().isInput())
      Side.Guesses |= WildGuess;
    return Side;
  }
  return apply(Kind, left().substitute(ValueOf), right().substitute(ValueOf));
}

} // namespace clang::tidy::cuda
