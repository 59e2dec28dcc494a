//===--- RepairsTest.cpp - Tests of the dialect's repairs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/Repairs.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda::driver {
namespace {

std::string repaired(void (*Find)(StringRef, StringRef, Repairs &),
                     std::string Text) {
  Repairs Found;
  Find("f", Text, Found);
  for (const Repair &R : Found) {
    EXPECT_EQ(R.Text.size(), R.Original.size());
    Text.replace(R.Offset, R.Text.size(), R.Text);
  }
  return Text;
}

TEST(Repairs, CloseUpChevrons) {
  EXPECT_EQ(repaired(repairChevrons, "k<T> << <(n >> 1), b >> > (x);"),
            "k<T> <<< (n >> 1), b >>>  (x);");
  EXPECT_EQ(repaired(repairChevrons, "k< < <1, 1> >\n>();"),
            "k<<<  1, 1>>> \n();");
  EXPECT_EQ(repaired(repairChevrons, "k<<<1, size<A<B> >() >> >();"),
            "k<<<1, size<A<B> >() >>> ();");
}

TEST(Repairs, LeaveOtherChevronsAlone) {
  for (const char *Text : {"friend S &operator<< <A<B<C> > >(S &);",
                           "// k << <1, 1>> >()", "puts(\"<< <1>> >\");"})
    EXPECT_EQ(repaired(repairChevrons, Text), Text);
}

TEST(Repairs, HideRegistersInAsmOnly) {
  EXPECT_EQ(repaired(repairAsmRegisters,
                     R"(asm("%0 %laneid %%tid" : "=r"(x)); printf("%d");)"),
            R"(asm("%0 `laneid %%tid" : "=r"(x)); printf("%d");)");
}

TEST(Repairs, AreUndoneInFixes) {
  Finding F;
  F.Main.Fix = {{{}, "__sHared__ T a;"}};
  undoRepairs({{"f", 0, "__shared__", "__sHared__"}}, F);
  EXPECT_EQ(F.Main.Fix.front().Text, "__shared__ T a;");
}

} // namespace

} // namespace clang::tidy::cuda::driver
