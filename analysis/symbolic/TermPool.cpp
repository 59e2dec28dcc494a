//===--- TermPool.cpp - Nodes and their intervals -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Term.h"

namespace clang::tidy::cuda {

/// Deeper formulas become symbols, which bounds every recursion over a term.
static constexpr unsigned MaxDepth = 500;

using Interval = std::pair<__int128, __int128>;

/// Bounds on the result before it is wrapped, if any are known.
static std::optional<Interval> exactBounds(const Node &N) {
  const Node &L = *N.Operands[0], &R = *N.Operands[N.Operands[1] ? 1 : 0];
  const __int128 A = L.Low, B = L.High, C = R.Low, D = R.High;
  const bool Natural = A >= 0 && C >= 0;
  switch (N.Kind) {
  case Op::Add:
    return Interval(A + C, B + D);
  case Op::Sub:
    return Interval(A - D, B - C);
  case Op::Mul:
    return std::minmax({A * C, A * D, B * C, B * D});
  case Op::Less:
  case Op::Equal:
    return Interval(0, 1);
  case Op::Select:
    return Interval(std::min(R.Low, N.Operands[2]->Low),
                    std::max(R.High, N.Operands[2]->High));
  case Op::And:
    if (A >= 0 || C >= 0)
      return Interval(0, Natural ? std::min(B, D) : A >= 0 ? B : D);
    return std::nullopt;
  case Op::Min:
  case Op::Max:
    if (!Natural && !N.Type.Signed)
      return std::nullopt;
    return N.Kind == Op::Min ? Interval(std::min(A, C), std::min(B, D))
                             : Interval(std::max(A, C), std::max(B, D));
  default:
    break;
  }
  if (!Natural)
    return std::nullopt;
  switch (N.Kind) {
  case Op::Div:
    return Interval(C ? A / D : 0, C ? B / C : B);
  case Op::Rem:
    return Interval(0, std::min(B, std::max<__int128>(D - 1, 0)));
  case Op::Shr:
    return Interval(0, C < 64 ? B >> C : 0);
  case Op::Shl:
    return D < 63 ? std::optional(Interval(A << C, B << D)) : std::nullopt;
  case Op::Or:
  case Op::Xor:
    return Interval(0, llvm::NextPowerOf2(std::max(B, D)) - 1);
  default:
    return std::nullopt;
  }
}

static void setBounds(Node &N) {
  N.Low = N.Type.min();
  N.High = N.Type.max();
  const auto Exact = exactBounds(N);
  if (!Exact)
    return;
  const auto [Low, High] = *Exact;
  // Signed overflow is undefined; unsigned arithmetic may land anywhere.
  if ((Low >= N.Low && High <= N.High) ||
      (N.Type.Signed && N.Type.Bits >= 32 && N.Kind != Op::Shl &&
       Low <= N.High && High >= N.Low)) {
    N.Low = std::max<__int128>(N.Low, Low);
    N.High = std::min<__int128>(N.High, High);
  }
}

const Node *TermPool::intern(Node Wanted) {
  const auto [First, Second, Third] = Wanted.Operands;
  const Node *&Slot = Known[{unsigned(Wanted.Kind) << 16 |
                                 Wanted.Type.Bits << 1 | Wanted.Type.Signed,
                             Wanted.Number, First, Second, Third}];
  if (!Slot) {
    Wanted.Id = Nodes.size();
    Wanted.Pool = this;
    if (First)
      setBounds(Wanted);
    Slot = &Nodes.emplace_back(Wanted);
  }
  return Slot;
}

Term TermPool::symbol(Source From, int64_t Low, int64_t High,
                      llvm::StringRef Name) {
  return Term::of(&Nodes.emplace_back(Node{.Kind = Op::Symbol,
                                           .Sources = From,
                                           .Id = unsigned(Nodes.size()),
                                           .Low = Low,
                                           .High = High,
                                           .Pool = this,
                                           .Name = Name}));
}

Term TermPool::symbol(Source From, IntType Type, llvm::StringRef Name) {
  return symbol(From, Type.Signed ? Type.min() : 0, Type.max(), Name);
}

Term TermPool::make(Op Kind, IntType Type, llvm::ArrayRef<Term> Operands,
                    int64_t Number) {
  Node Wanted{.Kind = Kind,
              .Type = Type,
              .Sources = uint8_t(Kind >= Op::Opaque ? FromData : 0),
              .Number = Number};
  for (auto [Slot, Operand] : llvm::zip(Wanted.Operands, Operands)) {
    if (Operand.isUnknown())
      return {};
    Slot = Operand.node() ? Operand.node()
                          : intern({.Kind = Op::Constant,
                                    .Number = Operand.low(),
                                    .Low = Operand.low(),
                                    .High = Operand.low()});
    Wanted.Sources |= Slot->Sources;
    Wanted.Depth = std::max<uint16_t>(Wanted.Depth, Slot->Depth + 1);
  }
  const Node *Made = intern(Wanted);
  if (Made->Low == Made->High)
    return Made->Low;
  return Made->Depth > MaxDepth ? symbol(FromHidden, Made->Low, Made->High)
                                : Term::of(Made);
}

} // namespace clang::tidy::cuda
