//===--- Shard.cpp - One part of a project --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Shard.h"
#include <numeric>
#include <queue>

namespace clang::tidy::cuda::driver {
/// What the headers of any file cost, in bytes of its own code.
constexpr uint64_t FixedWeight = 32 << 10;

std::vector<unsigned> assignShards(ArrayRef<uint64_t> Weights, unsigned Count) {
  std::vector<size_t> Order(Weights.size());
  std::iota(Order.begin(), Order.end(), 0);
  llvm::stable_sort(
      Order, [&](size_t A, size_t B) { return Weights[A] > Weights[B]; });
  using Load = std::pair<uint64_t, unsigned>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> Lightest;
  for (unsigned Shard = 0; Shard < std::min<size_t>(Count, Weights.size());
       ++Shard)
    Lightest.emplace(0, Shard);
  std::vector<unsigned> Shards(Weights.size());
  for (size_t Item : Order) {
    auto [Total, Shard] = Lightest.top();
    Lightest.pop();
    Lightest.emplace(Total + Weights[Item], Shard);
    Shards[Item] = Shard;
  }
  return Shards;
}

void keepShard(std::vector<Job> &Jobs, unsigned Index, unsigned Count) {
  // The jobs of one file stay together, so that its findings come once.
  std::map<std::string, uint64_t> ByFile;
  for (const Job &J : Jobs) {
    uint64_t Size = 0;
    std::ignore = llvm::sys::fs::file_size(J.file(), Size);
    ByFile[J.file()] += FixedWeight + Size;
  }
  std::vector<unsigned> Shards =
      assignShards(llvm::to_vector(llvm::make_second_range(ByFile)), Count);
  std::set<std::string> Own;
  for (auto [File, Shard] : llvm::zip(llvm::make_first_range(ByFile), Shards))
    if (Shard + 1 == Index)
      Own.insert(File);
  llvm::erase_if(Jobs, [&](const Job &J) { return !Own.contains(J.file()); });
}

} // namespace clang::tidy::cuda::driver
