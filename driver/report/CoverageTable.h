//===--- CoverageTable.h - The output of --coverage -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_COVERAGETABLE_H
#define CUDA_TIDY_DRIVER_REPORT_COVERAGETABLE_H

#include "analysis/host/Coverage.h"
#include <map>

namespace clang::tidy::cuda::driver {

/// How far a run followed the kernels and functions of all its files.
class CoverageTable {
public:
  void add(const Coverage &Function);

  /// "2 kernels and 1 function"; empty if nothing was cut short.
  std::string cutShort() const;
  /// A line for each that was cut short, and then the kernels' totals.
  void print(raw_ostream &OS) const;

private:
  size_t count(bool IsKernel, Coverage::Extent Reached) const;

  /// By file, line and name.
  std::map<std::tuple<std::string, unsigned, std::string>, Coverage> Rows;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_COVERAGETABLE_H
