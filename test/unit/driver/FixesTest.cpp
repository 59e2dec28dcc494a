//===--- FixesTest.cpp - Tests of applying fixes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/fix/Fixes.h"
#include "test/unit/driver/Scratch.h"
#include <gmock/gmock.h>
#include <random>

namespace clang::tidy::cuda::driver {
namespace {

Edit edit(unsigned Offset, unsigned Length, std::string Text,
          std::string File = "f") {
  return {{std::move(File), Offset, Length}, std::move(Text)};
}

std::string applied(StringRef Text, const EditSet &Edits) {
  return applyEdits(Text, Edits.byFile()["f"]);
}

TEST(EditSet, AppliesEqualEditsOnceAndInsertionsInOrder) {
  EditSet Edits;
  EXPECT_TRUE(Edits.add({edit(0, 0, "Z"), edit(0, 1, "A")}));
  EXPECT_TRUE(Edits.add({edit(0, 0, "Y"), edit(1, 0, "-")}));
  EXPECT_TRUE(Edits.add({edit(0, 0, "Z"), edit(1, 1, "B")}));
  EXPECT_EQ(applied("abc", Edits), "ZYA-Bc");
}

TEST(EditSet, TakesAFixWholeOrNotAtAll) {
  EditSet Edits;
  EXPECT_TRUE(Edits.add(edit(2, 2, "X")));
  EXPECT_FALSE(Edits.add({edit(0, 1, "half"), edit(3, 0, "inside")}));
  EXPECT_EQ(applied("abcde", Edits), "abXe");
}

TEST(EditSet, AgreesWithComparingEveryPair) {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 200; ++Trial) {
    EditSet Edits;
    std::vector<Range> Taken;
    for (int Number = 0; Number < 12; ++Number) {
      Edit E = edit(Random() % 20, Random() % 4, std::to_string(Number));
      bool Free = llvm::none_of(Taken, [&](const Range &R) {
        return E.Where.Offset < R.Offset + R.Length &&
               R.Offset < E.Where.Offset + E.Where.Length;
      });
      ASSERT_EQ(Edits.add(E), Free);
      if (Free)
        Taken.push_back(E.Where);
    }
  }
}

std::vector<Edit> merged(std::vector<Edit> First, std::vector<Edit> Repeat) {
  FindingSet Set;
  Finding F{"cuda-check"};
  F.Notes = {{"for review"}};
  F.Notes[0].Fix = std::move(First);
  EXPECT_TRUE(Set.insert(F));
  F.Notes[0].Fix = std::move(Repeat);
  EXPECT_FALSE(Set.insert(F));
  return Set.findings().front().fix(/*FromNotes=*/true);
}

TEST(FindingSet, MergesTheFixesOfRepeats) {
  Edit Declaration = edit(0, 1, "d"), HostUse = edit(5, 1, "h"),
       DeviceUse = edit(9, 1, "g");
  EXPECT_EQ(merged({Declaration, HostUse}, {Declaration, DeviceUse}),
            (std::vector{Declaration, HostUse, DeviceUse}));
  EXPECT_EQ(merged({edit(0, 0, "A(")}, {edit(0, 0, "B(")}),
            std::vector{edit(0, 0, "A(")});
  EXPECT_THAT(merged({Declaration}, {}), testing::IsEmpty());
}

TEST(ApplyEdits, KeepsLineEndsAndTheByteOrderMark) {
  EXPECT_EQ(applyEdits("\xEF\xBB\xBFx\r\n",
                       {edit(0, 0, "a\nb\r\n"), edit(5, 0, "!")}),
            "\xEF\xBB\xBF"
            "a\r\nb\r\nx!\r\n");
}

TEST(Fixer, LeavesProtectedFoldersAlone) {
  Scratch S;
  std::string Header = S.write("toolkit/a.h", "a");
  Fixer Fixes;
  Fixes.vouchFor(edit(0, 1, "x", Header), {{{Header, llvm::xxh3_64bits("a")}}},
                 {S.path("toolkit")});
  Fixes.add(edit(0, 1, "x", Header));
  EXPECT_THAT(Fixes.apply("none").Errors,
              testing::ElementsAre(testing::HasSubstr("toolkit header")));
  EXPECT_EQ(S.read("toolkit/a.h"), "a");
}

TEST(Fixer, RefusesAWholeFixIfOneOfItsFilesChanged) {
  Scratch S;
  std::string A = S.write("a.cu", "a"), B = S.write("b.cuh", "edited since");
  Fixer Fixes;
  std::vector Fix = {edit(0, 1, "x", A), edit(0, 1, "y", B)};
  Fixes.vouchFor(
      Fix, {{{A, llvm::xxh3_64bits("a")}, {B, llvm::xxh3_64bits("b")}}}, {});
  Fixes.add(Fix);
  Fixer::Summary Done = Fixes.apply("none");
  EXPECT_THAT(Done.Errors, testing::ElementsAre(testing::HasSubstr(
                               "changed since it was analysed")));
  EXPECT_EQ(S.read("a.cu"), "a");
  EXPECT_EQ(S.read("b.cuh"), "edited since");
}

TEST(Fixer, TakesBackWholeFixesButNoEditOfTheUsers) {
  Scratch S;
  Inputs All;
  for (const char *Name : {"broken.cu", "linked.cuh", "edited.cuh", "other.cu"})
    All.Files.push_back({S.write(Name, "a"), llvm::xxh3_64bits("a")});
  auto In = [&](size_t File) { return edit(0, 1, "x", All.Files[File].Path); };
  Fixer Fixes;
  for (const std::vector<Edit> &Fix :
       {std::vector{In(0), In(1), In(2)}, std::vector{In(3)}}) {
    Fixes.vouchFor(Fix, All, {});
    Fixes.add(Fix);
  }
  Fixes.apply("none");
  S.write("edited.cuh", "mine");
  EXPECT_THAT(Fixes.undo({{All.Files[0]}}).Errors,
              testing::ElementsAre(testing::HasSubstr("edited since")));
  EXPECT_EQ(S.read("broken.cu"), "a");
  EXPECT_EQ(S.read("linked.cuh"), "a");
  EXPECT_EQ(S.read("edited.cuh"), "mine");
  EXPECT_EQ(S.read("other.cu"), "x");
  EXPECT_EQ(Fixes.standing(), 1u);
}

} // namespace

} // namespace clang::tidy::cuda::driver
