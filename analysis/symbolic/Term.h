//===--- Term.h - Integers as formulas --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A term is a constant, a formula over symbols, or unknown. Each operation has
// a width and a sign, and wraps as C++ does. Equal formulas are one node, so
// comparing them is cheap, and every node knows an interval for its value. That
// decides many conditions as they are built; Witness.h is for the rest.
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H

#include "analysis/symbolic/Op.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <deque>
#include <functional>
#include <optional>

namespace clang {
class Expr;
class UnaryExprOrTypeTraitExpr;
} // namespace clang

namespace clang::tidy::cuda {

/// Where a symbol's value comes from, and so who may choose it. As bits, they
/// tell what a term depends on.
enum Source : uint8_t {
  FromCaller = 1 << 0, ///< A parameter, or a field that one leads to.
  FromText = 1 << 1,   ///< Parsed from the command line or a file.
  FromRound = 1 << 2,  ///< How many rounds a host loop has made.
  /// Code that was not followed, which may give only some values.
  FromHidden = 1 << 3,
  FromThread = 1 << 4,
  FromBlock = 1 << 5,
  FromLoop = 1 << 6, ///< What a kernel's loop carries into its next round.
  FromData = 1 << 7, ///< A Load or an Opaque.

  AnyInput = FromCaller | FromText,
};

class TermPool;

/// A term's shared part.
struct Node {
  Op Kind;
  /// Of the result; for a comparison, of the operands.
  IntType Type;
  uint8_t Sources = 0;
  uint16_t Depth = 0;
  /// In order of creation, so operands have smaller ones.
  unsigned Id = 0;
  /// A constant's value, or which Opaque or Load it is.
  int64_t Number = 0;
  /// Bounds on its value, if no signed operation overflows.
  int64_t Low = 0, High = 0;
  std::array<const Node *, 3> Operands{};
  TermPool *Pool = nullptr;
  /// What the user calls a symbol.
  mutable llvm::StringRef Name;
};

/// An integer as the analyses know it. Cheap to copy.
class Term {
public:
  /// The SizeOfPower of a value that is neither a count nor a size.
  static constexpr int8_t MixedUnits = -1;

  Term() = default;
  Term(int64_t Value) : Kind(Op::Constant), Number(Value) {}
  static Term of(const Node *Shared);

  /// Comparisons give 0 or 1.
  static Term apply(Op Kind, const Term &L, const Term &R, IntType Type = {});
  static Term select(const Term &Condition, const Term &Then, const Term &Else);

  Op kind() const { return Kind; }
  bool isUnknown() const { return Kind == Op::Unknown; }
  std::optional<int64_t> constant() const {
    return Kind == Op::Constant ? std::optional(Number) : std::nullopt;
  }
  bool is(int64_t Value) const {
    return Kind == Op::Constant && Number == Value;
  }
  /// Null for a constant and for the unknown.
  const Node *node() const { return Shared; }
  Term operand(unsigned Index) const { return of(Shared->Operands[Index]); }
  Term left() const { return operand(0); }
  Term right() const { return operand(1); }
  int64_t low() const;
  int64_t high() const;
  bool isBoolean() const { return low() >= 0 && high() <= 1; }
  bool dependsOn(unsigned Sources) const {
    return Shared && (Shared->Sources & Sources);
  }
  bool isInput() const { return Kind == Op::Symbol && dependsOn(AnyInput); }
  /// Whether the two are the same formula.
  bool same(const Term &Other) const {
    return Kind == Other.Kind && !isUnknown() && Shared == Other.Shared &&
           Number == Other.Number;
  }

  Term convert(IntType Type) const;
  /// Without outer conversions to 32 bits, which a size is taken to survive.
  Term unconverted() const;
  Term isZero() const { return apply(Op::Equal, *this, 0); }
  Term isNonZero() const { return isBoolean() ? *this : isZero().isZero(); }

  /// How many `sizeof` factors the value has: 0 for a count, 1 for a size.
  int8_t SizeOfPower = 0;
  const UnaryExprOrTypeTraitExpr *SizeOf = nullptr;
  /// The 32-bit operation that overflowed on the way to this value.
  const Expr *Overflow = nullptr;

private:
  void inheritUnits(Op Kind, const Term &L, const Term &R);

  Op Kind = Op::Unknown;
  int64_t Number = 0;
  const Node *Shared = nullptr;
};

inline Term operator+(const Term &L, const Term &R) {
  return Term::apply(Op::Add, L, R);
}
inline Term operator-(const Term &L, const Term &R) {
  return Term::apply(Op::Sub, L, R);
}
inline Term operator*(const Term &L, const Term &R) {
  return Term::apply(Op::Mul, L, R);
}
inline Term less(const Term &L, const Term &R) {
  return Term::apply(Op::Less, L, R);
}
/// These two take conditions, which are 0 or 1.
inline Term both(const Term &L, const Term &R) {
  return Term::apply(Op::And, L, R);
}
inline Term either(const Term &L, const Term &R) {
  return Term::apply(Op::Or, L, R);
}
llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Term &T);

/// Owns the nodes, and makes each formula once.
class TermPool {
public:
  TermPool() = default;
  TermPool(const TermPool &) = delete;

  Term symbol(Source From, IntType Type = {}, llvm::StringRef Name = "");
  Term symbol(Source From, int64_t Low, int64_t High,
              llvm::StringRef Name = "");
  /// The formula as it stands, unsimplified. \p Number tells the functions of
  /// an Opaque, or the memories of a Load, apart.
  Term make(Op Kind, IntType Type, llvm::ArrayRef<Term> Operands,
            int64_t Number = 0);

private:
  using Key =
      std::tuple<unsigned, int64_t, const Node *, const Node *, const Node *>;
  const Node *intern(Node Wanted);

  std::deque<Node> Nodes;
  llvm::DenseMap<Key, const Node *> Known;
};

/// Rebuilds terms with some parts replaced, each shared part once.
class Rewriter {
public:
  /// Gives what is to stand for a part, or nothing to look inside it.
  using Rule = std::function<std::optional<Term>(const Term &)>;
  explicit Rewriter(Rule Replace) : Replace(std::move(Replace)) {}
  Term operator()(const Term &T);

private:
  Rule Replace;
  llvm::DenseMap<const Node *, Term> Done;
};

using Symbols = llvm::SmallSetVector<const Node *, 8>;
/// Calls \p Visit once for each node of \p Terms, and goes on into its operands
/// if that gives true.
void forEachNode(llvm::ArrayRef<Term> Terms,
                 llvm::function_ref<bool(const Node *)> Visit);
Symbols symbolsOf(llvm::ArrayRef<Term> Terms);
/// The conditions that must all hold for \p Condition to.
llvm::SmallVector<Term, 8> conjunctsOf(const Term &Condition);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H
