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
  SourceFiles Files(llvm::vfs::getRealFileSystem(), Command, std::nullopt);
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
  SourceFiles Files(llvm::vfs::getRealFileSystem(), Command,
                    UnsavedFile{Command.File, "typed"});
  EXPECT_EQ((*Files.getBufferForFile(Command.File))->getBuffer(), "typed");
}

} // namespace

} // namespace clang::tidy::cuda::driver
