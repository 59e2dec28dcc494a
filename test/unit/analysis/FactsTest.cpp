//===--- FactsTest.cpp - Footprints and statuses --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/LastError.h"
#include "analysis/errors/Status.h"
#include "analysis/resources/Footprint.h"
#include "test/unit/analysis/Parsed.h"

namespace clang::tidy::cuda {

namespace {

TEST(Footprint, LaysOutSharedMemoryAndFrames) {
  Parsed File(R"(
    __device__ int callee(int i) { int inner[1000]; return inner[i]; }
    __global__ void k(char flag, double *out) {
      __shared__ char a[3]; __shared__ double b[10]; __shared__ char c[5];
      { int first[500]; out[0] = first[flag] + a[0] + b[0] + c[0]; }
      { int second[600]; out[1] = second[flag] + callee(flag); }
    })");
  const Footprint &Needs =
      *File.TU.get<Footprints>().of(File.function("k").Function);
  EXPECT_EQ(Needs.SharedBytes, 93);
  EXPECT_EQ(Needs.Local.Bytes, 2400 + 4000);
  EXPECT_EQ(Needs.ParameterBytes, 16);
}

TEST(Footprint, SaturatesInsteadOfOverflowing) {
  std::string Code = "__global__ void k(char *p) {";
  for (char Name = 'a'; Name < 'k'; ++Name)
    Code +=
        std::string("char ") + Name + "[1ull << 60]; *p = " + Name + "[*p];";
  Parsed File(Code + "}");
  EXPECT_EQ(
      File.TU.get<Footprints>().of(File.function("k").Function)->Local.Bytes,
      INT64_MAX);
}

TEST(Status, FollowsVariablesOverBranches) {
  Parsed File(R"(
    int f(bool b) {
      cudaError_t e = cudaSetDevice(0);
      if (b) e = cudaSetDevice(1);
      if (e) return 1;
      e = cudaSetDevice(2);
      e = cudaSetDevice(3);
      return 0;
    })");
  std::vector<Fate> Fates;
  for (const Body::Call &Call : File.function("f").Calls)
    Fates.push_back(outcomeOf(File.TU, File.function("f"), Call.Site).Is);
  EXPECT_EQ(Fates, (std::vector{Fate::Used, Fate::Used, Fate::Overwritten,
                                Fate::NeverRead}));
}

TEST(LastError, SaysWhereAPathEnds) {
  Parsed File(R"(
    __global__ void k() {}
    void exported() { k<<<1, 1>>>(); }
    static void checked() { k<<<1, 1>>>(); }
    static void last() { k<<<1, 1>>>(); }
    int main() { checked(); if (cudaGetLastError()) return 1; last(); })");
  auto EndOf = [&](StringRef Name) {
    return File.TU.get<LastErrors>()
        .after(File.function(Name), File.function(Name).Calls.front().Site)
        .Is;
  };
  EXPECT_EQ(EndOf("exported"), LastErrors::End::OutOfSight);
  EXPECT_EQ(EndOf("checked"), LastErrors::End::Read);
  EXPECT_EQ(EndOf("last"), LastErrors::End::ProgramEnd);
}

} // namespace

} // namespace clang::tidy::cuda
