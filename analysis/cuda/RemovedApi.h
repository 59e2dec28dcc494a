//===--- RemovedApi.h - What CUDA no longer has -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_CUDA_REMOVEDAPI_H
#define CUDA_TIDY_ANALYSIS_CUDA_REMOVEDAPI_H

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang::tidy::cuda {

struct RemovedName {
  enum Form : uint8_t { Function, Maskless, Template, DeviceProperty, Header };
  llvm::StringLiteral Name;
  Form Is;
  /// The toolkit that dropped it; 0 for the old SDK.
  unsigned Major;
  llvm::StringLiteral Replacement;
  /// The replacement is a name that takes the same arguments.
  bool Renames = false;
};

llvm::ArrayRef<RemovedName> removedNames();
const RemovedName *findRemovedName(StringRef Name);
/// The entry for a header that `#include` names, if it is one of the SDK's.
const RemovedName *findRemovedHeader(StringRef Included);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_CUDA_REMOVEDAPI_H
