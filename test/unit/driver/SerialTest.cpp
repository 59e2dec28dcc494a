//===--- SerialTest.cpp - Tests of Serial.h -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/Finding.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda::driver {
namespace {

Finding sample() {
  Finding F{"cuda-check"};
  F.Main = {"caf\xE9 is Latin-1",
            "/a b.cu",
            7,
            2,
            3,
            {{"/a b.cu", 7, 1}},
            {{{"/a.h", 1, 0}, std::string("\0x", 2)}}};
  F.Notes = {F.Main, {}};
  return F;
}

TEST(Serial, KeepsEveryByte) {
  std::optional<Finding> Back = deserialise<Finding>(serialise(sample()));
  ASSERT_TRUE(Back);
  EXPECT_EQ(Back->Main.Text, sample().Main.Text);
  EXPECT_EQ(Back->Notes.front().Fix, sample().Main.Fix);
  EXPECT_EQ(serialise(*Back), serialise(sample()));
}

TEST(Serial, NoticesAnyCutOrChangedByte) {
  const std::string Bytes = serialise(sample());
  for (size_t At = 0; At < Bytes.size(); ++At) {
    EXPECT_FALSE(deserialise<Finding>(Bytes.substr(0, At)));
    std::string Damaged = Bytes;
    Damaged[At] ^= 1;
    EXPECT_FALSE(deserialise<Finding>(Damaged));
  }
}

} // namespace

} // namespace clang::tidy::cuda::driver
