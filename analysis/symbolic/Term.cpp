//===--- Term.cpp - Building and simplifying terms ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Term.h"
#include "llvm/ADT/DenseSet.h"

namespace clang::tidy::cuda {

Term Term::of(const Node *Shared) {
  if (Shared->Kind == Op::Constant)
    return Shared->Number;
  Term Result;
  Result.Kind = Shared->Kind;
  Result.Shared = Shared;
  return Result;
}

int64_t Term::low() const {
  return Shared ? Shared->Low : constant().value_or(INT64_MIN);
}

int64_t Term::high() const {
  return Shared ? Shared->High : constant().value_or(INT64_MAX);
}

static TermPool &poolOf(const Term &L, const Term &R) {
  return *(L.node() ? L : R).node()->Pool;
}

static bool isNegationOf(const Term &L, const Term &R) {
  return L.kind() == Op::Equal && L.right().is(0) && L.left().same(R);
}

static std::optional<Term> simplifyComparison(Op Kind, const Term &L,
                                              const Term &R, IntType Type) {
  if (L.same(R))
    return Kind == Op::Equal;
  if (Kind == Op::Equal && (L.high() < R.low() || R.high() < L.low()))
    return 0;
  if (Kind == Op::Less && !Type.Signed && R.is(0))
    return 0;
  if (Kind == Op::Less && (Type.Signed || (L.low() >= 0 && R.low() >= 0)) &&
      (L.high() < R.low() || L.low() >= R.high()))
    return L.high() < R.low();
  if (Kind == Op::Equal && L.isBoolean() && R.is(1))
    return L;
  if (Kind == Op::Equal && R.is(0) && L.kind() == Op::Equal &&
      L.right().is(0) && L.left().isBoolean())
    return L.left();
  // A flag that was set in a branch is that branch's condition.
  if (L.kind() == Op::Select && R.constant() && L.operand(1).constant() &&
      L.operand(2).constant())
    return Term::select(L.left(), Term::apply(Kind, L.operand(1), R, Type),
                        Term::apply(Kind, L.operand(2), R, Type));
  return std::nullopt;
}

static std::optional<Term> simplifyLogic(Op Kind, const Term &L,
                                         const Term &R) {
  const bool IsAnd = Kind == Op::And;
  if (L.same(R))
    return L;
  if (!L.isBoolean() || !R.isBoolean())
    return std::nullopt;
  if (L.constant() || R.constant())
    return (L.constant() ? L : R).is(IsAnd) ? (L.constant() ? R : L)
                                            : Term(!IsAnd);
  if (isNegationOf(L, R) || isNegationOf(R, L))
    return !IsAnd;
  // What `a || b` leaves when its paths meet.
  if (!IsAnd)
    for (const auto &[Short, Long] : {std::pair(L, R), std::pair(R, L)})
      if (Long.kind() == Op::And && Long.right().isBoolean() &&
          (isNegationOf(Short, Long.left()) ||
           isNegationOf(Long.left(), Short)))
        return either(Short, Long.right());
  return std::nullopt;
}

static Term combine(Op Kind, const Term &L, const Term &R, IntType Type) {
  assert(Kind >= Op::Add && Kind < Op::Convert);
  if (L.kind() == Op::Ratio || R.kind() == Op::Ratio ||
      ((Kind == Op::Div || Kind == Op::Rem) && R.is(0)))
    return {};
  if ((Kind == Op::Mul || Kind == Op::And) && (L.is(0) || R.is(0)))
    return 0;
  if (L.isUnknown() || R.isUnknown())
    return {};
  if (L.constant() && R.constant())
    return compute(Kind, Type, *L.constant(), *R.constant());
  if (Kind == Op::Equal && L.constant())
    return combine(Kind, R, L, Type);
  if (const auto Simpler =
          isComparison(Kind) ? simplifyComparison(Kind, L, R, Type)
          : Kind == Op::And || Kind == Op::Or ? simplifyLogic(Kind, L, R)
                                              : std::nullopt)
    return *Simpler;
  if ((R.is(0) &&
       llvm::is_contained({Op::Add, Op::Sub, Op::Shl, Op::Shr, Op::Or, Op::Xor},
                          Kind)) ||
      (R.is(1) && (Kind == Op::Mul || Kind == Op::Div)))
    return L.convert(Type);
  if ((Kind == Op::Add && L.is(0)) || (Kind == Op::Mul && L.is(1)))
    return R.convert(Type);
  if (Kind == Op::Sub && L.same(R))
    return 0;
  if (Kind == Op::Sub && L.kind() == Op::Add && L.left().same(R) &&
      (L.node()->Type.Signed || L.node()->Type.Bits == 64))
    return L.right().convert(Type);
  return poolOf(L, R).make(Kind, Kind == Op::Equal ? IntType() : Type, {L, R});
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

Term Term::apply(Op Kind, const Term &L, const Term &R, IntType Type) {
  Term Result = combine(Kind, L, R, Type);
  Result.inheritUnits(Kind, L, R);
  // Masking or dividing a wrapped value is how hashes are made.
  const bool Linear = Kind == Op::Add || Kind == Op::Sub || Kind == Op::Mul;
  Result.Overflow = !Linear ? nullptr : L.Overflow ? L.Overflow : R.Overflow;
  return Result;
}

Term Term::select(const Term &Condition, const Term &Then, const Term &Else) {
  if (Condition.constant() || Then.same(Else))
    return Condition.is(0) ? Else : Then;
  if (Condition.kind() == Op::Equal && Condition.right().is(0))
    return select(Condition.left(), Else, Then);
  Term Result;
  if (Then.is(1) && Else.is(0))
    Result = Condition.isNonZero();
  else if (Then.is(0) && Else.is(1))
    Result = Condition.isZero();
  else if (Condition.node() && Then.Kind != Op::Ratio && Else.Kind != Op::Ratio)
    Result =
        Condition.node()->Pool->make(Op::Select, {}, {Condition, Then, Else});
  Result.inheritUnits(Op::Select, Then, Else);
  return Result;
}

Term Term::convert(IntType Type) const {
  if (isUnknown() || (low() >= Type.min() && high() <= Type.max()))
    return *this;
  const Term Converted = Shared ? Shared->Pool->make(Op::Convert, Type, {*this})
                                : Term(Type.wrap(Number));
  Term Result = *this;
  Result.Kind = Converted.Kind;
  Result.Number = Converted.Number;
  Result.Shared = Converted.Shared;
  return Result;
}

Term Term::unconverted() const {
  return Kind == Op::Convert && Shared->Type.Bits >= 32 ? left().unconverted()
                                                        : *this;
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Term &T) {
  static constexpr const char *Names[] = {
      "+",       "-",      "*",     "/",      "%",   "<<",  ">>",
      "&",       "|",      "^",     "<",      "==",  "min", "max",
      "convert", "select", "ratio", "opaque", "load"};
  const Node *Shared = T.node();
  if (!Shared)
    return T.isUnknown() ? Out << '?' : Out << *T.constant();
  if (T.kind() == Op::Symbol)
    return Shared->Name.empty() ? Out << '$' << Shared->Id
                                : Out << Shared->Name;
  // Shared parts would make the text grow exponentially.
  if (Shared->Depth > 12)
    return Out << '#' << Shared->Id;
  const char *Name = Names[unsigned(T.kind()) - unsigned(Op::Add)];
  if (T.kind() < Op::Min)
    return Out << '(' << T.left() << ' ' << Name << ' ' << T.right() << ')';
  Out << Name << '(' << T.left();
  for (const Node *Operand : llvm::drop_begin(Shared->Operands))
    if (Operand)
      Out << ", " << Term::of(Operand);
  return Out << ')';
}

Term Rewriter::operator()(const Term &T) {
  const Node *Shared = T.node();
  if (!Shared)
    return T;
  if (const auto Found = Done.find(Shared); Found != Done.end())
    return Found->second;
  auto Part = [&](unsigned Index) { return (*this)(T.operand(Index)); };
  auto Rebuild = [&]() -> Term {
    if (T.kind() == Op::Symbol)
      return T;
    const Term First = Part(0);
    switch (T.kind()) {
    case Op::Convert:
      return First.convert(Shared->Type);
    case Op::Select: {
      if (First.constant())
        return Part(First.is(0) ? 2 : 1);
      const Term Then = Part(1);
      return Term::select(First, Then, Part(2));
    }
    case Op::Ratio:
    case Op::Opaque:
    case Op::Load:
      return Shared->Pool->make(T.kind(), Shared->Type, {First, Part(1)},
                                Shared->Number);
    default:
      return Term::apply(T.kind(), First, Part(1), Shared->Type);
    }
  };
  const std::optional<Term> Replaced = Replace(T);
  const Term Result = Replaced ? *Replaced : Rebuild();
  return Done[Shared] = Result;
}

void forEachNode(llvm::ArrayRef<Term> Terms,
                 llvm::function_ref<bool(const Node *)> Visit) {
  llvm::SmallDenseSet<const Node *, 32> Seen;
  llvm::SmallVector<const Node *, 32> Work;
  for (const Term &T : llvm::reverse(Terms))
    Work.push_back(T.node());
  while (!Work.empty())
    if (const Node *Next = Work.pop_back_val();
        Next && Seen.insert(Next).second && Visit(Next))
      llvm::append_range(Work, llvm::reverse(Next->Operands));
}

Symbols symbolsOf(llvm::ArrayRef<Term> Terms) {
  Symbols Found;
  forEachNode(Terms, [&](const Node *Part) {
    if (Part->Kind == Op::Symbol)
      Found.insert(Part);
    return true;
  });
  return Found;
}

llvm::SmallVector<Term, 8> conjunctsOf(const Term &Condition) {
  llvm::SmallVector<Term, 8> Found;
  llvm::SmallDenseSet<const Node *, 8> Seen;
  auto Joins = [](const Term &T, Op Kind) {
    return T.kind() == Kind && T.left().isBoolean() && T.right().isBoolean();
  };
  for (llvm::SmallVector<Term, 8> Work{Condition}; !Work.empty();) {
    const Term T = Work.pop_back_val();
    if (T.is(1) || (T.node() && !Seen.insert(T.node()).second))
      continue;
    if (Joins(T, Op::And))
      Work.append({T.right(), T.left()});
    else if (T.kind() == Op::Equal && T.right().is(0) &&
             Joins(T.left(), Op::Or))
      Work.append({T.left().right().isZero(), T.left().left().isZero()});
    else
      Found.push_back(T);
  }
  return Found;
}

} // namespace clang::tidy::cuda
