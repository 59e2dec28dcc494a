//===--- Polynomial.cpp - Comparing symbolic sizes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/symbolic/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <map>

namespace clang::tidy::cuda {

namespace {

/// Maps a sorted product of atoms to its coefficient.
using Polynomial = std::map<std::vector<unsigned>, int64_t>;

/// Multiplies terms out. Whatever is not a sum or a product is an atom.
class Expander {
public:
  Polynomial expand(const Term &Whole) {
    const Term T = Whole.unconverted();
    // Shared parts are expanded each time that they appear.
    if ((Failed |= ++Parts > 512))
      return {};
    if (auto Value = T.constant())
      return *Value ? Polynomial{{{}, *Value}} : Polynomial{};
    switch (T.kind()) {
    case Op::Add:
    case Op::Sub:
      return sum(expand(T.left()), expand(T.right()),
                 T.kind() == Op::Add ? 1 : -1);
    case Op::Mul:
      return product(expand(T.left()), expand(T.right()));
    case Op::Shl:
      if (auto Bits = T.right().constant(); Bits && *Bits >= 0 && *Bits < 62)
        return product(expand(T.left()), expand(int64_t(1) << *Bits));
      break;
    default:
      break;
    }
    const unsigned Atom =
        llvm::find_if(Atoms, [&](const Term &A) { return A.same(T); }) -
        Atoms.begin();
    if (Atom == Atoms.size())
      Atoms.push_back(T);
    return {{{Atom}, 1}};
  }

  Polynomial sum(Polynomial A, const Polynomial &B, int64_t Scale) {
    for (const auto &[Atoms, Coefficient] : B)
      add(A, Atoms, Coefficient, Scale);
    return A;
  }

  bool Failed = false;

private:
  void add(Polynomial &To, const std::vector<unsigned> &Product, int64_t A,
           int64_t B) {
    int64_t Scaled = 0, &Slot = To[Product];
    if (llvm::MulOverflow(A, B, Scaled) ||
        llvm::AddOverflow(Slot, Scaled, Slot))
      Failed = true;
    if (!Slot)
      To.erase(Product);
  }

  Polynomial product(const Polynomial &A, const Polynomial &B) {
    Polynomial Result;
    Failed |= A.size() * B.size() > 256;
    if (Failed)
      return Result;
    for (const auto &[Left, X] : A)
      for (const auto &[Right, Y] : B) {
        std::vector<unsigned> Both;
        std::ranges::merge(Left, Right, std::back_inserter(Both));
        add(Result, Both, X, Y);
      }
    return Result;
  }

  std::vector<Term> Atoms;
  unsigned Parts = 0;
};

} // namespace

std::optional<int64_t> constantDifference(const Term &A, const Term &B) {
  Expander E;
  const Polynomial Difference = E.sum(E.expand(A), E.expand(B), -1);
  if (E.Failed || Difference.size() > Difference.count({}))
    return std::nullopt;
  return Difference.empty() ? 0 : Difference.begin()->second;
}

bool alwaysExceeds(const Term &Size, const Term &Limit) {
  Expander E;
  const Polynomial Room = E.expand(Limit);
  const Polynomial Excess = E.sum(E.expand(Size), Room, -1);
  return !E.Failed && !Excess.empty() &&
         llvm::all_of(Excess, [&](const auto &Part) {
           return Part.second > 0 &&
                  (Part.first.empty() || Room.count(Part.first));
         });
}

/// Whether \p Whole is \p Guess, by its values around a few multiples.
static bool behavesAs(const Term &Whole, const RoundUp &Guess) {
  const int64_t Group = Guess.Group.constant().value_or(8);
  return Guess.Count.node() && Group > 1 && Group < INT16_MAX &&
         llvm::all_of(
             std::array{Group - 1, Group, Group + 1, 5 * Group, 6 * Group - 1},
             [&](int64_t Count) {
               return Rewriter([&](const Term &Part) -> std::optional<Term> {
                        if (Part.same(Guess.Count) || Part.same(Guess.Group))
                          return Part.same(Guess.Count) ? Count : Group;
                        return std::nullopt;
                      })(Whole)
                   .is(llvm::divideCeil(Count, Group));
             });
}

std::optional<RoundUp> asRoundUp(const Term &Whole) {
  std::optional<RoundUp> Found;
  unsigned Visited = 0;
  forEachNode(Whole, [&](const Node *Shared) {
    const Term T = Term::of(Shared);
    if (Found || T.kind() != Op::Div)
      return !Found && ++Visited < 16;
    // The count is what is divided, or a leading part of that sum.
    const Term Sum = T.left().unconverted(), Group = T.right().unconverted();
    llvm::SmallVector<Term, 8> Counts{Sum};
    for (Term Part = Sum; Part.kind() == Op::Add || Part.kind() == Op::Sub;
         Part = Part.left().unconverted())
      Counts.append({Part.left().unconverted(), Part.right().unconverted()});
    for (const Term &Count : Counts)
      if (!Found && (T.same(Whole.unconverted())
                         ? constantDifference(Sum, Count + Group) == -1
                         : behavesAs(Whole, {Count, Group})))
        Found = {Count, Group};
    return false;
  });
  return Found;
}

} // namespace clang::tidy::cuda
