//===--- ToolkitTest.cpp - Tests of finding toolkits ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/nvcc/Toolkit.h"
#include "test/unit/driver/Scratch.h"
#include <gmock/gmock.h>

namespace clang::tidy::cuda::driver {
namespace {

using testing::ElementsAre;

void writeRuntime(const Scratch &S, const std::string &Folder,
                  const std::string &Version) {
  S.write(Folder + "/cuda.h", "#define CUDA_VERSION " + Version + "\r\n");
  S.write(Folder + "/cuda_runtime.h");
}

TEST(Toolkit, FindsASystemLayoutAndItsCccl) {
  Scratch S;
  writeRuntime(S, "include", "13010");
  EXPECT_FALSE(Toolkit::at(S.Root))
      << "the runtime's headers alone do not parse";
  S.write("include/crt/host_defines.h");
  S.write("include/cccl/thrust/version.h");
  std::optional<Toolkit> Found = Toolkit::at(S.Root);
  ASSERT_TRUE(Found);
  EXPECT_EQ(Found->version(), 1301U);
  EXPECT_THAT(Found->IncludeDirs,
              ElementsAre(S.path("include"), S.path("include/cccl")));
}

TEST(Toolkit, FindsACondaLayoutFromItsNvcc) {
  Scratch S;
  writeRuntime(S, "targets/aarch64-linux/include", "12090");
  S.write("targets/aarch64-linux/include/crt/host_defines.h");
  std::optional<Toolkit> Found = Toolkit::of(S.write("bin/nvcc"));
  ASSERT_TRUE(Found);
  EXPECT_EQ(Found->version(), 1209U);
}

TEST(Toolkit, JoinsTheWheelsOfCuda12) {
  Scratch S;
  writeRuntime(S, "nvidia/cuda_runtime/include", "12040");
  S.write("nvidia/cuda_nvcc/include/crt/host_defines.h");
  std::optional<Toolkit> Found = Toolkit::at(S.path("nvidia"));
  ASSERT_TRUE(Found);
  EXPECT_THAT(Found->IncludeDirs,
              ElementsAre(S.path("nvidia/cuda_runtime/include"),
                          S.path("nvidia/cuda_nvcc/include")));
}

} // namespace

} // namespace clang::tidy::cuda::driver
