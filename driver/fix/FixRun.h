//===--- FixRun.h - What --fix does -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_FIX_FIXRUN_H
#define CUDA_TIDY_DRIVER_FIX_FIXRUN_H

#include "driver/fix/Trial.h"
#include "driver/project/Project.h"

namespace clang::tidy::cuda::driver {

/// Applies the fixes of a run, and then those of ours that a new look offers.
class FixRun {
public:
  FixRun(const Options &O, Project &Files, Vendored &Others)
      : O(O), Files(Files), Others(Others) {}

  /// Every job's result is to be added, with the findings that count.
  void add(const Job &J, const Result &R, ArrayRef<Finding> Findings);
  /// Says what it did. Returns whether all went well.
  bool apply(const std::string &Style);

private:
  /// The files that some of a job's fixes edit, and what the job read.
  struct Voucher {
    std::set<std::string> Edited;
    Inputs Used;
    Strings Protected;
  };
  void offer(const Job &J, const Result &R, ArrayRef<Finding> Findings);
  std::vector<Finding> takeOffers();
  /// Returns whether another round may find more.
  bool applyRound(const std::string &Style);

  const Options &O;
  Project &Files;
  Vendored &Others;
  std::vector<Reader> Readers;
  llvm::StringMap<std::string> RealPaths;

  FindingSet Offered;
  std::vector<Voucher> Vouchers;
  /// The macros that fixes have defined, and where.
  std::map<std::string, std::set<std::string>> Helpers;
  /// The checks and messages, by file, of the fixes that were taken back.
  std::set<std::tuple<std::string, std::string, std::string>> Failed;

  std::set<std::string> Changed, Notes, Errors;
  unsigned Applied = 0, Overlapping = 0;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_FIX_FIXRUN_H
