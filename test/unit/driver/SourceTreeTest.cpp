//===--- SourceTreeTest.cpp - Tests of finding files ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/project/SourceTree.h"
#include "driver/project/IncludeScanner.h"
#include "test/unit/driver/Scratch.h"
#include <gmock/gmock.h>

namespace clang::tidy::cuda::driver {
namespace {

using testing::ElementsAre;

bool ignores(StringRef Patterns, StringRef Path, bool IsDirectory = false) {
  IgnoreRules Rules;
  Rules.add("/r", Patterns);
  return Rules.ignores(("/r/" + Path).str(), IsDirectory);
}

TEST(IgnoreRules, FollowGit) {
  EXPECT_TRUE(ignores("*.cu\r\n", "a/b.cu"));
  EXPECT_FALSE(ignores("/*.cu", "a/b.cu"));
  EXPECT_FALSE(ignores("a/*.cu", "x/a/b.cu"));
  EXPECT_TRUE(ignores("a/**/c.cu", "a/c.cu"));
  EXPECT_TRUE(ignores("**/b/c.cu", "x/y/b/c.cu"));
  EXPECT_TRUE(ignores("a/**", "a/b/c.cu"));
  EXPECT_FALSE(ignores("out/", "out"));
  EXPECT_TRUE(ignores("[Oo]ut/", "x/Out", true));
  EXPECT_FALSE(ignores("*.cu\n!k?ep.cu", "keep.cu"));
  EXPECT_FALSE(ignores("# a.cu\na+.cu", "aa.cu"));
}

TEST(IncludeScanner, GuessesTheNearestHeaderAndShadowsNoSystemHeader) {
  Scratch S;
  S.write("far/util.h");
  S.write("near/include/util.h",
          "#include <stdio.h>\n#include <deep/more.h>\n");
  S.write("compat/stdio.h");
  S.write("lib/deep/more.h");
  Compile Command{S.write("near/a.cu", " # include \"util.h\"\n")};
  IncludeScanner().guessFlags(Command, S.Root);
  EXPECT_THAT(Command.IncludeDirs,
              ElementsAre(S.path("near/include"), S.path("lib")));
}

} // namespace

} // namespace clang::tidy::cuda::driver
