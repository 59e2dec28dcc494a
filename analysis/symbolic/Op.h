//===--- Op.h - Integer operations as C++ does them -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_SYMBOLIC_OP_H
#define CUDA_TIDY_ANALYSIS_SYMBOLIC_OP_H

#include "llvm/Support/MathExtras.h"
#include <cstdint>

namespace clang::tidy::cuda {

enum class Op : uint8_t {
  Unknown, ///< Equal to nothing, not even itself.
  Constant,
  Symbol, ///< Unknown, but the same wherever it appears.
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
  Convert,
  Select, ///< `a ? b : c`.
  Ratio,  ///< A floating-point quotient that has yet to be rounded.
  Opaque, ///< Some function of its operands, such as a floating-point one.
  Load,   ///< What memory holds at an offset, and whether it is real.
};

struct IntType {
  uint8_t Bits = 64;
  bool Signed = true;

  /// Values are held in 64 bits, so the largest unsigned ones look negative.
  int64_t min() const { return Signed || Bits == 64 ? llvm::minIntN(Bits) : 0; }
  int64_t max() const {
    return Signed || Bits == 64 ? llvm::maxIntN(Bits) : llvm::maxUIntN(Bits);
  }
  int64_t wrap(uint64_t Value) const {
    const unsigned Unused = 64 - Bits;
    return Signed ? int64_t(Value << Unused) >> Unused
                  : int64_t(Value << Unused >> Unused);
  }
  bool operator==(const IntType &) const = default;
};

inline bool isComparison(Op Kind) {
  return Kind == Op::Less || Kind == Op::Equal;
}

/// Calls \p Use with a function that computes \p Kind, from Add to Convert, so
/// that a loop over many values is compiled for each operation. The result is
/// not wrapped yet. Division by zero gives zero.
template <typename User> auto withOperation(Op Kind, bool Signed, User Use) {
  using U = uint64_t;
  using S = int64_t;
  auto Below = [Signed](S A, S B) { return Signed ? A < B : U(A) < U(B); };
  auto Divide = [Signed](S A, S B) -> U {
    if (!B)
      return 0;
    if (!(U(A | B) >> 32))
      return uint32_t(A) / uint32_t(B);
    return !Signed ? U(A) / U(B) : B == -1 ? -U(A) : A / B;
  };
  switch (Kind) {
  case Op::Add:
    return Use([](U A, U B) { return A + B; });
  case Op::Sub:
    return Use([](U A, U B) { return A - B; });
  case Op::Mul:
    return Use([](U A, U B) { return A * B; });
  case Op::Div:
    return Use(Divide);
  case Op::Rem:
    return Use([=](U A, U B) { return B ? A - Divide(A, B) * B : 0; });
  case Op::Shl:
    return Use([](U A, U B) { return B < 64 ? A << B : 0; });
  case Op::Shr:
    return Use([=](S A, U B) -> U {
      return B > 63 ? 0 : Signed ? A >> B : U(A) >> B;
    });
  case Op::And:
    return Use([](U A, U B) { return A & B; });
  case Op::Or:
    return Use([](U A, U B) { return A | B; });
  case Op::Xor:
    return Use([](U A, U B) { return A ^ B; });
  case Op::Less:
    return Use([=](S A, S B) -> U { return Below(A, B); });
  case Op::Equal:
    return Use([](U A, U B) -> U { return A == B; });
  case Op::Min:
    return Use([=](S A, S B) -> U { return Below(A, B) ? A : B; });
  case Op::Max:
    return Use([=](S A, S B) -> U { return Below(A, B) ? B : A; });
  default:
    return Use([](U A, U) { return A; });
  }
}

inline int64_t compute(Op Kind, IntType Type, int64_t A, int64_t B) {
  return Type.wrap(withOperation(
      Kind, Type.Signed, [&](auto Operation) { return Operation(A, B); }));
}

/// Whether a 32-bit sum, product or conversion wraps by mistake. With a small
/// negative number in an unsigned operand, it wraps by design.
inline bool overflows(Op Kind, IntType Type, int64_t A, int64_t B) {
  if (Kind == Op::Convert)
    return A > INT32_MAX && A >> 24 != 0xff;
  return uint64_t(A | B) <= INT32_MAX &&
         compute(Kind, Type, A, B) != compute(Kind, {}, A, B);
}

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_SYMBOLIC_OP_H
