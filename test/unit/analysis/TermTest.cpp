//===--- TermTest.cpp - Terms and polynomials -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Memory.h"
#include "analysis/symbolic/Polynomial.h"
#include <gtest/gtest.h>
#include <random>

namespace clang::tidy::cuda {

namespace {

Term randomFormula(std::mt19937 &Random, unsigned Depth) {
  if (!Depth)
    return Random() % 2 ? Term::symbol(1 + Random() % 2, true)
                        : Term(Random() % 5);
  const Op Kinds[] = {Op::Add, Op::Add, Op::Sub, Op::Mul};
  const Term Left = randomFormula(Random, Depth - 1);
  return Term::apply(Kinds[Random() % 4], Left,
                     randomFormula(Random, Random() % Depth));
}

int64_t valueAt(const Term &T, int64_t First, int64_t Second) {
  return *T.substitute([&](const Term &Symbol) {
             return Term(Symbol.symbolId() == 1 ? First : Second);
           }).constant();
}

TEST(Polynomial, ClaimsHoldForEveryValueTried) {
  std::mt19937 Random(1);
  unsigned Claims = 0;
  for (unsigned Trial = 0; Trial < 3000; ++Trial) {
    const Term A = randomFormula(Random, 2), B = randomFormula(Random, 2);
    const auto Difference = constantDifference(A, B);
    const bool Exceeds = alwaysExceeds(A, B);
    Claims += Difference || Exceeds;
    for (int64_t First : {1, 2, 97})
      for (int64_t Second : {1, 5, 1000}) {
        const int64_t Real =
            valueAt(A, First, Second) - valueAt(B, First, Second);
        EXPECT_EQ(Difference.value_or(Real), Real);
        EXPECT_TRUE(!Exceeds || Real > 0);
      }
  }
  EXPECT_GT(Claims, 100u);
}

TEST(Polynomial, RecognisesRoundingUp) {
  const Term N = Term::symbol(1, true), Block = Term::symbol(2, true);
  EXPECT_TRUE(asRoundUp(Term::apply(Op::Div, N + 255, 256))->Count.same(N));
  EXPECT_TRUE(asRoundUp(Term::apply(Op::Div, N * N + Block - 1, Block))
                  ->Count.same(N * N));
  EXPECT_FALSE(asRoundUp(Term::apply(Op::Div, N + 256, 256)));
}

TEST(Term, LanesAgreeWithScalars) {
  std::mt19937_64 Random(2);
  for (unsigned Trial = 0; Trial < 2000; ++Trial) {
    const Op Kind = Op(unsigned(Op::Add) +
                       Random() % (unsigned(Op::Max) - unsigned(Op::Add) + 1));
    const std::vector<int64_t> Left{int64_t(Random()), INT64_MIN, -3},
        Right{int64_t(Random() % 70 + 1), -1, 2};
    const bool Signed = Random() % 2;
    const Term All =
        Term::apply(Kind, Term::lanes(Left), Term::lanes(Right), Signed)
            .convert({32, Signed});
    for (size_t Lane = 0; Lane < Left.size(); ++Lane) {
      const int64_t Wide =
          *Term::apply(Kind, Left[Lane], Right[Lane], Signed).constant();
      EXPECT_EQ(All.lane(Lane),
                Signed ? int64_t(int32_t(Wide)) : int64_t(uint32_t(Wide)));
    }
  }
}

TEST(Term, UnknownEqualsNothing) {
  EXPECT_FALSE(Term().same(Term()));
  EXPECT_FALSE(constantDifference(Term(), Term()));
  EXPECT_FALSE(Term::apply(Op::Div, 1, 0).constant());
}

TEST(Store, JoinVisitsOnlyWhatChanged) {
  Arena Objects;
  Store Mine;
  for (unsigned I = 0; I < 1000; ++I)
    Mine.edit(Objects.create(Space::Stack)).Epoch = I;
  Store Theirs = Mine;
  Theirs.edit(Objects.byId(700)).Epoch = 1;
  EXPECT_EQ(Mine.find(Objects.byId(700))->Epoch, 700u);
  std::vector<unsigned> Visited;
  Mine.join(Theirs, [&](unsigned Id, const Contents *, const Contents *Other) {
    Visited.push_back(Id);
    return *Other;
  });
  EXPECT_EQ(Visited, std::vector<unsigned>{700});
  EXPECT_EQ(Mine.find(Objects.byId(700))->Epoch, 1u);
}

TEST(Term, AChoiceFollowsItsCondition) {
  const Term Count = Term::symbol(1, /*IsInput=*/true),
             Whole = Term::apply(Op::Div, Count, 64);
  const Term Blocks =
      Term::either(Term::apply(Op::Rem, Count, 64), Whole + 1, Whole);
  for (int64_t N = 0; N < 200; ++N) {
    const Term Result =
        Blocks.substitute([N](const Term &) { return Term(N); });
    EXPECT_EQ(Result.constant(), (N + 63) / 64);
    EXPECT_EQ(Result.Guesses, 0u);
  }
}

} // namespace

} // namespace clang::tidy::cuda
