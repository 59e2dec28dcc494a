//===--- PreambleTest.cpp - Tests of cutting up preambles -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/Preamble.h"
#include "driver/parse/ArchUse.h"
#include <gmock/gmock.h>

namespace clang::tidy::cuda::driver {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Preamble split(StringRef Text) {
  llvm::vfs::InMemoryFileSystem Files;
  Files.addFile("/src/own.h", 0, llvm::MemoryBuffer::getMemBuffer(""));
  for (auto [Name, Content] :
       {std::pair("/src/first.h",
                  "#pragma once\n#include \"common.h\"\n#include "
                  "\"own.h\"\n#include <z>\n"),
        {"/src/common.h", "#ifndef G\n#define G\n#include <a>\n#endif\n"}})
    Files.addFile(Name, 0, llvm::MemoryBuffer::getMemBuffer(Content));
  Compile Command{"/src/a.cu"};
  Command.Devices = {{90}};
  return splitPreamble(Text, Command, Files);
}

TEST(Preamble, DropsWhatDoesNotMatterAndPinsWhatDependsOnTheFolder) {
  EXPECT_EQ(
      joinPieces(split("/* licence */\n#include <cuda_runtime.h>\n#include <a> "
                       "// why\n#include \"own.h\"\nint x;\n#include <b>\n")),
      "#include <a>\n#include \"/src/own.h\"\n");
}

TEST(Preamble, EndsOutsideConditionsAndBeforeCode) {
  EXPECT_EQ(split("#if A\n#include <a>\n#endif\n#include <b>\n").size(), 2U);
  EXPECT_THAT(split("#ifndef GUARD\n#include <a>\nint x;\n#endif\n"),
              IsEmpty());
  EXPECT_THAT(split("#define CHECK(x) x\n#include <a>\n"), IsEmpty());
  EXPECT_THAT(split("#include NAME\n#endif\n"), IsEmpty());
}

TEST(Preamble, HoistsTheGuardedHeadersThatAHeaderBeginsWith) {
  Preamble Pieces =
      split("#define N 1\n#include \"first.h\"\n#include \"common.h\"\n");
  ASSERT_EQ(Pieces.size(), 3U);
  EXPECT_EQ(Pieces[0].Text, "#define N 1\n#include <a>\n");
  EXPECT_EQ(Pieces[1].Text, "#include \"/src/common.h\"\n");
  EXPECT_EQ(Pieces[1].End, strlen("#define N 1"))
      << "the file goes on with its own include";
  EXPECT_EQ(Pieces[2].Text, "#include \"/src/first.h\"\n");
}

TEST(Preamble, SortsRunsOfStandardHeaders) {
  StringRef Text = "#include <vector>\n#include <cstdio>\n#include <vector>";
  Preamble Pieces = split(Text);
  EXPECT_EQ(joinPieces(Pieces), "#include <cstdio>\n#include <vector>\n");
  EXPECT_EQ(Pieces.front().End, 0U);
  EXPECT_EQ(Pieces.back().End, Text.size());
}

TEST(Preamble, MapsPlacesBackToTheFile) {
  StringRef Text =
      "// one\n#include <a>\n// two\n  #define N 4\n#include <b>\n";
  Preamble Pieces = split(Text);
  EXPECT_EQ(offsetInFile(Pieces, joinPieces(Pieces).find('4')), Text.find('4'));
}

TEST(PrefixPlanner, CutsWhereFilesPart) {
  PrefixPlanner Planner;
  for (const char *Text :
       {"#include <a>\n#include <b>\n#include <c>\n#include <d>\n",
        "#include <a>\n#include <b>\n#include <c>\n", "#include <a>\n",
        "#include <z>\n", "#include <a>\n#include <b>\n#include <c>\n"})
    Planner.add({}, split(Text));
  EXPECT_THAT(Planner.sharedLengths(0), ElementsAre(1, 3));
  EXPECT_THAT(Planner.sharedLengths(3), IsEmpty());
}

TEST(ArchUse, CoversArchitecturesOnTheSameSideOfEveryBound) {
  ArchUse Use{true, false, {800}};
  EXPECT_TRUE(Use.covers({86}, {90}));
  EXPECT_FALSE(Use.covers({80}, {86}));
  EXPECT_FALSE(Use.covers({75}, {86}));
  Use.Opaque = true;
  EXPECT_FALSE(Use.covers({86}, {90}));
}

} // namespace

} // namespace clang::tidy::cuda::driver
