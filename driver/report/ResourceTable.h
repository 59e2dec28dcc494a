//===--- ResourceTable.h - The output of --resources ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_RESOURCETABLE_H
#define CUDA_TIDY_DRIVER_REPORT_RESOURCETABLE_H

#include "analysis/host/Resources.h"

namespace clang::tidy::cuda::driver {

/// Collects kernels from passes and files. A kernel has one row, or one for
/// each group of targets if its sizes depend on the target.
class ResourceTable {
public:
  void add(const KernelResources &Kernel);
  const std::vector<KernelResources> &rows() const { return Rows; }
  void printText(raw_ostream &Out) const;
  void printJson(raw_ostream &Out) const;

private:
  std::vector<KernelResources> Rows;
  llvm::StringMap<SmallVector<size_t, 1>> ByName;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_RESOURCETABLE_H
