//===--- InputsTest.cpp - Tests of noticing changes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/SourceFiles.h"
#include "test/unit/driver/Scratch.h"

namespace clang::tidy::cuda::driver {
namespace {

TEST(Inputs, ChangeWithWhatWasReadOrMissedAndWithNothingElse) {
  Scratch S;
  Compile Command{S.write("a.cu", "one"), S.Root};
  SourceFiles Files(llvm::vfs::getRealFileSystem(), Command, {});
  EXPECT_TRUE(Files.getBufferForFile(Command.File));
  EXPECT_FALSE(Files.exists(S.path("sub/deep/b.h")));
  Inputs Used = Files.takeInputs();

  S.write("unrelated.h");
  EXPECT_TRUE(InputChecker().unchanged(Used));
  S.write("a.cu", "two");
  EXPECT_FALSE(InputChecker().unchanged(Used));
  S.write("a.cu", "one");
  EXPECT_TRUE(InputChecker().unchanged(Used));
  S.write("sub/deep/b.h");
  EXPECT_FALSE(InputChecker().unchanged(Used));
}

TEST(SourceFiles, ShowUnsavedTextOfAFileThatIsNotOnDisk) {
  Scratch S;
  Compile Command{S.path("new.cu"), S.Root};
  const UnsavedFile Typed{Command.File, "typed"};
  SourceFiles Files(llvm::vfs::getRealFileSystem(), Command, Typed);
  EXPECT_EQ((*Files.getBufferForFile(Command.File))->getBuffer(), "typed");

  // What was read from unsaved text holds for that text alone.
  const Inputs Used = Files.takeInputs();
  EXPECT_TRUE(InputChecker().unchanged(Used, Overlay(Typed)));
  S.write("new.cu", "saved");
  EXPECT_FALSE(InputChecker().unchanged(Used));
  S.write("new.cu", "typed");
  EXPECT_TRUE(InputChecker().unchanged(Used));
  const UnsavedFile Retyped{Command.File, "other"};
  EXPECT_FALSE(InputChecker().unchanged(Used, Overlay(Retyped)));
}

} // namespace

} // namespace clang::tidy::cuda::driver
