//===--- MemoryTest.cpp - Tests of the store ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Memory.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {

namespace {

TEST(Store, JoinVisitsOnlyWhatChanged) {
  TermPool Terms;
  Arena Objects(Terms);
  Store Mine;
  for (unsigned I = 0; I < 1000; ++I)
    Mine.edit(Objects.create(Space::Stack)).Epoch = I;
  Store Theirs = Mine;
  Theirs.edit(Objects.byId(700)).Epoch = 1;
  EXPECT_EQ(Mine.find(Objects.byId(700))->Epoch, 700u);
  std::vector<unsigned> Visited;
  Mine.join(Theirs, [&](unsigned Id, const Contents *, const Contents *Other) {
    Visited.push_back(Id);
    return *Other;
  });
  EXPECT_EQ(Visited, std::vector<unsigned>{700});
  EXPECT_EQ(Mine.find(Objects.byId(700))->Epoch, 1u);
}

TEST(Store, DrainVisitsWhatWasEditedAndEmptiesIt) {
  TermPool Terms;
  Arena Objects(Terms);
  Store Edited;
  for (unsigned I = 0; I < 100; ++I)
    if (const Object &Made = Objects.create(Space::Static); I % 40 == 3)
      Edited.edit(Made);
  std::vector<unsigned> Visited;
  for (unsigned Pass = 0; Pass < 2; ++Pass)
    Edited.drain([&](unsigned Id) { Visited.push_back(Id); });
  EXPECT_EQ(Visited, (std::vector<unsigned>{3, 43, 83}));
}

} // namespace

} // namespace clang::tidy::cuda
