//===--- FixesTest.cpp - Tests of applying fixes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/fix/Fixer.h"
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

/// Has \p Fixes vouch for \p Files, each of which held \p Text.
void vouch(Fixer &Fixes, const std::set<std::string> &Files, StringRef Text,
           const Strings &Protected = {}) {
  Inputs Used;
  for (const std::string &File : Files)
    Used.Files.push_back({File, llvm::xxh3_64bits(Text)});
  Fixes.vouchFor(Files, Used, Protected);
}

TEST(Fixer, LeavesProtectedFoldersAlone) {
  Scratch S;
  std::string Header = S.write("toolkit/a.h", "a");
  const Finding F{"cuda-check"};
  Fixer Fixes("none");
  vouch(Fixes, {Header}, "a", {S.path("toolkit")});
  Fixes.add(F, edit(0, 1, "x", Header));
  EXPECT_THAT(Fixes.Errors,
              testing::ElementsAre(testing::HasSubstr("toolkit header")));
  EXPECT_THAT(Fixes.all(), testing::IsEmpty());
}

TEST(Fixer, RefusesAWholeFixIfOneOfItsFilesChanged) {
  Scratch S;
  std::string A = S.write("a.cu", "a"), B = S.write("b.cuh", "edited since");
  const Finding F{"cuda-check"};
  Fixer Fixes("none");
  vouch(Fixes, {A, B}, "a");
  Fixes.add(F, {edit(0, 1, "x", A), edit(0, 1, "y", B)});
  EXPECT_THAT(Fixes.Errors, testing::ElementsAre(testing::HasSubstr(
                                "changed since it was analysed")));
  EXPECT_THAT(Fixes.all(), testing::IsEmpty());
}

TEST(Fixer, LosesNoEditMadeDuringTheTrial) {
  Scratch S;
  std::string A = S.write("a.cu", "a"), B = S.write("b.cuh", "a");
  const Finding F{"cuda-check"};
  Fixer Fixes("none");
  vouch(Fixes, {A, B}, "a");
  Fixes.add(F, {edit(0, 1, "x", A), edit(0, 1, "y", B)});
  const auto Files = llvm::cantFail(Fixes.preview(Fixes.all()));
  S.write("b.cuh", "mine");
  EXPECT_THAT(toString(Fixes.commit(Files)), testing::HasSubstr("changed"));
  EXPECT_EQ(S.read("a.cu"), "a");
  EXPECT_EQ(S.read("b.cuh"), "mine");
  EXPECT_EQ(listDirectory(S.Root).size(), 2U);
}

TEST(Fixer, BlamesTheFixOnTheLineOfAnError) {
  Scratch S;
  std::string File = S.write("a.cu", "a\nb\nc\n");
  const Finding F{"cuda-check"};
  Fixer Fixes("none");
  vouch(Fixes, {File}, "a\nb\nc\n");
  Fixes.add(F, edit(0, 0, "two\nlines\n", File));
  Fixes.add(F, edit(2, 1, "B", File));
  Fixes.add(F, edit(4, 1, "C", File));
  auto BlamedAt = [&](unsigned Line) {
    const Finding Error{.Level = Severity::Error,
                        .Main = {"wrong", File, 0, Line}};
    return llvm::to_vector(
        llvm::make_first_range(Fixes.blame(Error, Fixes.all())));
  };
  EXPECT_THAT(BlamedAt(2), testing::ElementsAre(Fixes.all()[0]));
  EXPECT_THAT(BlamedAt(3), testing::IsEmpty());
  EXPECT_THAT(BlamedAt(4), testing::ElementsAre(Fixes.all()[1]));
}

} // namespace

} // namespace clang::tidy::cuda::driver
