//===--- RemovedApi.h - What CUDA no longer has -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_REMOVEDAPI_H
#define CUDA_TIDY_ANALYSIS_REMOVEDAPI_H

#include "analysis/Unit.h"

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

struct RemovedUse {
  const RemovedName *What;
  SourceLocation Loc;
};

llvm::ArrayRef<RemovedName> removedNames();
const RemovedName *findRemovedName(StringRef Name);
/// The entry for a header that `#include` names, if it is one of the SDK's.
const RemovedName *findRemovedHeader(StringRef Included);
/// \p Skipped is the text that conditional directives left out.
std::vector<RemovedUse> removedUses(Unit &TU, ArrayRef<FileID> UserFiles,
                                    ArrayRef<SourceRange> Skipped);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_REMOVEDAPI_H
