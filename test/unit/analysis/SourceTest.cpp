//===--- SourceTest.cpp - Names, directives and checkers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Directives.h"
#include "analysis/ast/Effects.h"
#include "analysis/ast/Names.h"
#include "analysis/errors/CheckerShape.h"
#include "analysis/kernel/Convergence.h"
#include "test/unit/analysis/Parsed.h"
#include <random>

namespace clang::tidy::cuda {

namespace {

/// Each use of a variable must find, by its name, what Clang found.
TEST(Names, AgreeWithClangInRandomScopes) {
  std::mt19937 Random(1);
  std::string Code =
      "int a, b, c;\nnamespace far { int d; }\nusing namespace far;\n";
  auto Name = [&] { return std::string(1, "abcd"[Random() % 4]); };
  for (int Function = 0; Function < 30; ++Function) {
    Code += "namespace n" + std::to_string(Function) + " { int " + Name() +
            ";\nstruct B { int " + Name() + "; };\nstruct S : B { void f(int " +
            Name() + ") {\n";
    int Open = 0;
    for (int Step = 0; Step < 12; ++Step) {
      const unsigned Choice = Random() % 5;
      if (Choice == 0)
        Code += "{ int " + Name() + " = 0;\n";
      else if (Choice == 1)
        Code += "for (int " + Name() + " = 0;;) {\n";
      else
        Code += Choice == 2 && Open ? "}\n" : "(void)" + Name() + ";\n";
      Open += (Choice < 2) - (Choice == 2 && Open);
    }
    Code += std::string(Open, '}') + "} }; }\n";
  }
  Parsed P(Code);
  unsigned Uses = 0;
  for (const Body *In : P.TU.functions())
    for (const Body::Reference &Ref : In->References) {
      ASSERT_EQ(P.TU.get<Names>().lookup({In->Function, Ref.Site->getExprLoc()},
                                         nameOf(Ref.To)),
                Names::Decls{Ref.To})
          << Ref.Site->getExprLoc().printToString(P.AST->getSourceManager())
          << "\n"
          << Code;
      ++Uses;
    }
  EXPECT_GT(Uses, 100U);
}

TEST(Directives, TellWhatABuildCanChange) {
  Parsed P(R"(
#ifndef GUARD
#define GUARD
#define PLAIN 1
#ifdef __CUDACC__
#define BY_COMPILER 1
void always() {}
#else
#define BY_COMPILER 2
#endif
#ifndef FAST
#define BY_FLAG 1
#else
#define BY_FLAG 2
#endif
#if !SMALL
void sometimes() {}
#endif
#endif
)");
  auto &Text = P.TU.get<Directives>();
  EXPECT_FALSE(Text.varies("PLAIN"));
  EXPECT_FALSE(Text.varies("BY_COMPILER"));
  EXPECT_TRUE(Text.varies("BY_FLAG"));
  const SourceLocation Always = P.function("always").Function->getLocation(),
                       Sometimes =
                           P.function("sometimes").Function->getLocation();
  EXPECT_TRUE(Text.reaches(Sometimes, Always));
  EXPECT_FALSE(Text.reaches(Always, Sometimes));
}

TEST(CheckerShape, DoesNothingOnSuccess) {
  const std::pair<StringRef, bool> Bodies[] = {
      {"do { cudaError_t e = (c); if (e != cudaSuccess) abort(); } while (0)",
       true},
      {"if (auto e = c; cudaSuccess != e) throw e", true},
      {"{ auto e = c; if (e == cudaSuccess) {} else abort(); }", true},
      {"if (__builtin_expect(!(c == 0), 0) && other()) abort()", true},
      {"if (other() && c) abort()", false},
      {"if (!(c)) abort()", false},
      {"if (c) {}", false},
      {"(void)(c)", false},
      {"assert((c) == cudaSuccess)", false},
      {"if (c) report(c)", false},
      {"{ other(); if (c) abort(); }", false},
      {"if (c) abort(); else other()", false},
      {"do { if (c) break; } while (0)", false}};
  std::string Code = "#include <assert.h>\n";
  for (const auto &[Index, Case] : llvm::enumerate(Bodies))
    Code +=
        "#define M" + std::to_string(Index) + "(c) " + Case.first.str() + "\n";
  Parsed P(Code + "void here() {}");
  for (const auto &[Index, Case] : llvm::enumerate(Bodies))
    EXPECT_EQ(shapeOf(P.TU, "M" + std::to_string(Index), 0,
                      P.function("here").Function->getLocation())
                  .IsChecker,
              Case.second)
        << Case.first.str();
}

TEST(Effects, FollowCalls) {
  Parsed P(R"(
__device__ int total;
__device__ int sum(int n) { int s = 0; for (int i = 0; i < n; ++i) s += i; return s; }
__device__ int bump(int &n) { return ++n; }
__device__ void computes(int n) { sum(n) + min(n, 1) + threadIdx.x; }
__device__ void steps(int n) { bump(n); }
__device__ void adds() { atomicAdd(&total, 1); }
__device__ void meets(int n) { __shfl_sync(~0u, n, 0); })");
  auto IsPure = [&](StringRef Name) {
    return isPure(P.TU, P.function(Name).Function->getBody());
  };
  EXPECT_TRUE(IsPure("computes"));
  EXPECT_FALSE(IsPure("steps"));
  EXPECT_FALSE(IsPure("adds"));
  EXPECT_FALSE(IsPure("meets"));
}

TEST(Convergence, HoldsForEveryLaunch) {
  Parsed P(R"(
__device__ void all();
__device__ void some();
__device__ int lane() { return threadIdx.x % 32; }
__global__ void k(int n, int *p) {
  int t = threadIdx.x, late = 0, row = blockIdx.x;
  if (row >= n) return;
  for (int step = n; step; step /= 2) all();
  if (p[row]) all();
  if (t < n) { some(); late = 1; }
  if (late) some();
  if (lane()) some();
  for (int i = t; i < n; i += 32) some();
  for (int i = 0; i < n; ++i) { some(); if (p[t]) break; }
  for (int i = 0; i < n; ++i) { all(); if (p[t]) continue; some(); }
  all();
  if (t >= n) return;
  some();
})");
  const Body &Kernel = P.function("k");
  unsigned Places = 0;
  for (const Body::Call &Made : Kernel.Calls)
    if (const StringRef Name = nameOf(Made.Callee);
        Name == "all" || Name == "some") {
      EXPECT_EQ(P.TU.get<Convergence>().isReachedByAll(Kernel, Made.Site),
                Name == "all")
          << Made.Site->getExprLoc().printToString(P.AST->getSourceManager());
      ++Places;
    }
  EXPECT_EQ(Places, 11U);
}

} // namespace

} // namespace clang::tidy::cuda
