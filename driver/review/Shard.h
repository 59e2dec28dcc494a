//===--- Shard.h - One part of a project ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_SHARD_H
#define CUDA_TIDY_DRIVER_REVIEW_SHARD_H

#include "driver/run/Scheduler.h"

namespace clang::tidy::cuda::driver {
/// Gives each of \p Weights one of \p Count shards, from 0, so that no two
/// totals differ by more than the greatest weight.
std::vector<unsigned> assignShards(ArrayRef<uint64_t> Weights, unsigned Count);

/// Leaves the jobs of shard \p Index, from 1. The choice rests on the files'
/// order and sizes alone, which are the same on every machine.
void keepShard(std::vector<Job> &Jobs, unsigned Index, unsigned Count);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_SHARD_H
