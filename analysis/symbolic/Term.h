//===--- Term.h - Integer values --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace clang {
class Expr;
class UnaryExprOrTypeTraitExpr;
} // namespace clang

namespace clang::tidy::cuda {

enum class Op : uint8_t {
  Unknown, ///< Equal to nothing, not even itself.
  Constant,
  Symbol, ///< Unknown, but the same wherever it appears.
  Lanes,  ///< One known value for each thread of a block.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Less,
  Equal,
  Min,
  Max,
  Ratio,  ///< A floating-point quotient that has yet to be rounded.
  Either, ///< One operand or the other, by a branch that was not decided.
};

/// How a value differs between the threads of a block.
enum class Uniformity : uint8_t {
  Uniform,
  ById,        ///< A known function of the thread id.
  ByData,      ///< Each thread read it from its own element of global memory.
  ByGroupData, ///< Likewise, but some threads read the same element.
  ByAnyData,   ///< Read from memory, but perhaps the same for all threads.
  Unknown,
};

struct IntType {
  unsigned Bits = 64;
  bool Signed = true;
};

/// One bit for each unknown input that was given a trial value.
using GuessSet = uint32_t;
/// Set for a trial value that the program may never produce.
inline constexpr GuessSet WildGuess = 1u << 31;

/// An integer as the analyses know it: a constant, a formula over symbols, or
/// a value for each thread. Cheap to copy.
class Term {
public:
  /// The SizeOfPower of a value that is neither a count nor a size.
  static constexpr int8_t MixedUnits = -1;

  Term() = default;
  Term(int64_t Value) : Kind(Op::Constant), Number(Value) {}
  static Term unknown(Uniformity S);
  /// An input may take any value; other symbols only values that we don't know.
  static Term symbol(int64_t Id, bool IsInput);
  static Term lanes(std::vector<int64_t> Values);
  /// Comparisons give 0 or 1. \p Signed says how to read the operands.
  static Term apply(Op Kind, const Term &L, const Term &R, bool Signed = true);
  /// \p IfSet for the threads whose \p Mask is non-zero, else \p IfClear.
  static Term select(const Term &Mask, const Term &IfSet, const Term &IfClear);

  /// \p Then or \p Else, by a \p Condition that may become known with its
  /// symbols.
  static Term either(const Term &Condition, const Term &Then, const Term &Else);

  Op kind() const { return Kind; }
  std::optional<int64_t> constant() const {
    return Kind == Op::Constant ? std::optional(Number) : std::nullopt;
  }
  bool is(int64_t Value) const {
    return Kind == Op::Constant && Number == Value;
  }
  /// Whether every thread's value is known.
  bool isConcrete() const { return Kind == Op::Constant || Kind == Op::Lanes; }
  bool isFormula() const { return Kind >= Op::Add; }
  bool isInput() const { return Kind == Op::Symbol && Input; }
  int64_t symbolId() const { return Number; }
  int64_t lane(size_t Thread) const {
    return Kind == Op::Lanes ? Parts->Lanes[Thread] : Number;
  }
  size_t laneCount() const {
    return Kind == Op::Lanes ? Parts->Lanes.size() : 1;
  }
  const Term &left() const { return Parts->Operands[0]; }
  const Term &right() const { return Parts->Operands[1]; }
  Uniformity uniformity() const { return Variation; }

  /// Whether the two are provably the same value.
  bool same(const Term &Other) const;
  /// The value after conversion. A formula is assumed to fit.
  Term convert(IntType Type) const;
  Term isZero() const { return apply(Op::Equal, *this, 0); }
  Term isNonZero() const;
  /// Replaces each symbol by its \p ValueOf, and each choice by one side.
  Term substitute(llvm::function_ref<Term(const Term &)> ValueOf) const;

  GuessSet Guesses = 0;
  /// How many `sizeof` factors the value has: 0 for a count, 1 for a size.
  int8_t SizeOfPower = 0;
  const UnaryExprOrTypeTraitExpr *SizeOf = nullptr;
  /// The 32-bit operation that overflowed on the way to this value.
  const Expr *Overflow = nullptr;

private:
  struct Node : llvm::RefCountedBase<Node> {
    std::vector<Term> Operands;
    std::vector<int64_t> Lanes;
  };

  static Term combine(Op Kind, const Term &L, const Term &R, bool Signed);
  bool mentions(const Term &Symbol) const;
  void copyOrigin(const Term &From);
  void inheritUnits(Op Kind, const Term &L, const Term &R);

  Op Kind = Op::Unknown;
  Uniformity Variation = Uniformity::Uniform;
  bool Input = false;
  uint8_t Size = 1;
  int64_t Number = 0;
  llvm::IntrusiveRefCntPtr<Node> Parts;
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

inline bool isGlobalData(Uniformity S) {
  return S == Uniformity::ByData || S == Uniformity::ByGroupData;
}

/// The uniformity of a value computed from two others.
Uniformity combined(Uniformity A, Uniformity B);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_TERM_H
