//===--- ReviewTest.cpp - Baselines, diffs and shards ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/LineHashes.h"
#include "driver/review/Baseline.h"
#include "driver/review/Diff.h"
#include "driver/review/Shard.h"
#include <gmock/gmock.h>
#include <random>

namespace clang::tidy::cuda::driver {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

std::string complaintAbout(StringRef Text) {
  return toString(Baseline::parse(Text).takeError());
}

TEST(Baseline, NamesWhatIsWrong) {
  std::string Top = Baseline().print();
  EXPECT_EQ(complaintAbout(""), "");
  EXPECT_THAT(complaintAbout("# cuda-tidy baseline, format 3\n"),
              HasSubstr("needs a later cuda-tidy"));
  EXPECT_THAT(complaintAbout(Top + "<<<<<<< HEAD\n"),
              HasSubstr("line 2: a merge conflict"));
  EXPECT_THAT(complaintAbout(Top + "\n[\"a.cu\",\"cuda-"),
              HasSubstr("line 3: expected"));
  EXPECT_THAT(complaintAbout(Top + std::string(1 << 20, '[')),
              HasSubstr("line 2: expected"));
  EXPECT_THAT(complaintAbout("# cuda-tidy baseline, format 1\r[]\r"),
              HasSubstr("LF or CRLF"));
  EXPECT_THAT(complaintAbout("# A title\n"), HasSubstr("not a baseline"));
  EXPECT_THAT(complaintAbout("\xFF\xFE#"), HasSubstr("UTF-16"));
}

/// A finding at each `!` of \p Text, which stands for /p/a.cu.
std::vector<Finding> findingsIn(const std::string &Text, SourceTexts &Texts) {
  Texts.set("/p/a.cu", Text);
  std::vector<Finding> Findings;
  for (unsigned At = 0; At < Text.size(); ++At)
    if (Text[At] == '!')
      Findings.push_back({.Check = "cuda-x", .Main = {"", "/p/a.cu", At}});
  return Findings;
}

Baseline baselineOf(const std::string &Text) {
  SourceTexts Texts;
  Identifier Names("/p", Texts);
  Baseline All;
  for (const Finding &F : findingsIn(Text, Texts))
    All.add(F, Names);
  return llvm::cantFail(Baseline::parse(All.print()));
}

std::vector<Finding> newIn(const std::string &Text, const Baseline &Known) {
  SourceTexts Texts;
  Identifier Names("/p", Texts);
  std::vector<Finding> Findings = findingsIn(Text, Texts);
  BaselineMatcher(Known).removeKnown(Findings, Names);
  return Findings;
}

TEST(Baseline, FormatTwoIsFrozen) {
  EXPECT_EQ(baselineOf("a;\n\t!f(\"x\",   1); // why\nb;").print(),
            "# cuda-tidy baseline, format 2\n"
            R"(["a.cu","cuda-x","!f(\"x\", 1);","1b5b2308",0])"
            "\n");
}

TEST(Baseline, FormatOneOpensWholeAndIsWrittenBack) {
  const std::string Entry = R"(["a.cu","cuda-x","!f(\"x\", 1);","1b5b2308"])";
  const Baseline Old = llvm::cantFail(
      Baseline::parse("# cuda-tidy baseline, format 1\n" + Entry + "\n"));
  EXPECT_THAT(newIn("a;\n\t!f(\"x\",   1); // why\nb;", Old),
              testing::IsEmpty());
  EXPECT_EQ(Old.print(), "# cuda-tidy baseline, format 2\n" + Entry + "\n");
}

TEST(Diff, FollowsEachKeptLine) {
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 200; ++Trial) {
    std::string Body;
    std::vector<std::optional<unsigned>> Expected;
    unsigned Now = 0;
    for (int Step = 0; Step < 12; ++Step) {
      const char Kind = "+- "[Random() % 3];
      Body += std::string{Kind, '\n'};
      Now += Kind != '-';
      if (Kind != '+')
        Expected.push_back(Kind == ' ' ? std::optional(Now) : std::nullopt);
    }
    if (!Now || Expected.empty())
      continue;
    const Diff Files = llvm::cantFail(parseDiff(
        "diff --git a/f b/f\n@@ -1," + std::to_string(Expected.size()) +
        " +1," + std::to_string(Now) + " @@\n" + Body));
    for (const auto &[Index, Line] : llvm::enumerate(Expected))
      ASSERT_EQ(Files.at("f").lineNow(Index + 1), Line) << Body;
  }
}

TEST(LineHashes, AreGitHubs) {
  EXPECT_THAT(lineHashes(""), testing::ElementsAre("c129715d7a2bc9a3:1"));
  EXPECT_EQ(lineHashes("a \tb\r\nc\rd"), lineHashes("ab\nc\nd"));
  std::string Same;
  for (int Line = 0; Line < 200; ++Line)
    Same += "x\n";
  const std::vector<std::string> Hashes = lineHashes(Same);
  EXPECT_EQ(Hashes[1], StringRef(Hashes[0]).drop_back().str() + "2");
}

TEST(Baseline, ReportsTheNewCopyOfALine) {
  std::vector<Finding> New =
      newIn("x\n!\ny\na\n!\nb\n", baselineOf("a\n!\nb\n"));
  ASSERT_EQ(New.size(), 1U);
  EXPECT_EQ(New[0].Main.Offset, 2U);
}

TEST(Baseline, HidesAsManyAsItRecordedHoweverLinesMove) {
  std::mt19937 Random(1);
  const Strings Choices = {"!a",
                           "!a",
                           "!a !a",
                           "!\xE9\"\\\x01",
                           "b",
                           "",
                           "!" + std::string(9000, '[')};
  for (int Round = 0; Round < 100; ++Round) {
    Strings Lines(Random() % 20);
    for (std::string &Line : Lines)
      Line = Choices[Random() % Choices.size()];
    Baseline Known = baselineOf(llvm::join(Lines, "\n"));
    std::ranges::shuffle(Lines, Random);
    EXPECT_EQ(newIn(llvm::join(Lines, "\r\n  "), Known).size(), 0U);
    Lines.insert(Lines.begin() + Random() % (Lines.size() + 1), "!a");
    EXPECT_EQ(newIn(llvm::join(Lines, "\n"), Known).size(), 1U);
  }
}

TEST(Diff, ReadsNamesAndLines) {
  Diff Files = llvm::cantFail(parseDiff(R"(diff --git a/x b/y.cu b/x b/y.cu
--- a/x b/y.cu
+++ b/x b/y.cu
@@ -2 +2,2 @@ void f() {
--- looks like a header
+++ b/other
+diff --git a/z b/z
@@ -9,2 +9,0 @@
-a
-b
\ No newline at end of file
diff --git a/old.cu "b/\303\251\"\t.cu"
rename from old.cu
rename to "\303\251\"\t.cu"
diff --git "a/\351.cu" "b/\351.cu"
Binary files "a/\351.cu" and "b/\351.cu" differ
diff --git a/module b/module
index 1234567..89abcde 160000
)"));
  EXPECT_EQ(Files.size(), 5U);
  EXPECT_THAT(Files.at("x b/y.cu").Lines, ElementsAre(2, 3, 9, 10));
  EXPECT_TRUE(Files.at("old.cu").IsGone);
  EXPECT_FALSE(Files.at("é\"\t.cu").touches(1, 100));
  EXPECT_TRUE(Files.at("\xE9.cu").touches(7, 7));
  EXPECT_TRUE(Files.at("module").IsWhole);
}

TEST(Diff, RefusesWhatIsCutShort) {
  for (StringRef Hunk :
       {"@@ -1 +1,999999999 @@\n+a\n", "@@ -1 +99999999999 @@\n", "@@ -x",
        "@@ -1 +1 @@\n?\n"})
    EXPECT_THAT(
        toString(parseDiff("diff --git a/a b/a\n" + Hunk.str()).takeError()),
        HasSubstr("malformed"));
}

TEST(Shard, TotalsDifferByOneFileAtMost) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 200; ++Round) {
    std::vector<uint64_t> Weights(1 + Random() % 40), Totals(1 + Random() % 9);
    for (uint64_t &Weight : Weights)
      Weight = 1 + Random() % 1000;
    for (auto [Weight, Shard] :
         llvm::zip_equal(Weights, assignShards(Weights, Totals.size())))
      Totals.at(Shard) += Weight;
    EXPECT_LE(std::ranges::max(Totals) - std::ranges::min(Totals),
              std::ranges::max(Weights));
  }
}

TEST(SourceText, CountsAsTheEncoderDoes) {
  std::mt19937 Random(1);
  const std::pair<StringRef, unsigned> Pieces[] = {
      {"a", 1},    {"é", 1},   {"€", 1},    {"😀", 2}, {"\xE9", 1},
      {"\xF0", 1}, {" \n", 0}, {"\r\n", 0}, {"\r", 0}};
  for (int Round = 0; Round < 200; ++Round) {
    std::string Text = Round % 2 ? "\xEF\xBB\xBF" : "";
    Position Wanted;
    for (int Count = Random() % 30; Count--;) {
      auto [Bytes, Units] = Pieces[Random() % std::size(Pieces)];
      Text += Bytes;
      Wanted = Units ? Position{Wanted.Line, Wanted.Column + Units}
                     : Position{Wanted.Line + 1, 0};
    }
    EXPECT_EQ(SourceText(Text + "x").position(Text.size()), Wanted);
    EXPECT_EQ(SourceText(Text).position(Text.size() + 9), Wanted);
  }
}

} // namespace

} // namespace clang::tidy::cuda::driver
