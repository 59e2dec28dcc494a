//===--- Change.h - What a change can affect --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_CHANGE_H
#define CUDA_TIDY_DRIVER_REVIEW_CHANGE_H

#include "driver/project/IncludeScanner.h"
#include "driver/report/SourceText.h"
#include "driver/review/Diff.h"
#include "driver/run/Scheduler.h"

namespace clang::tidy::cuda::driver {
class Change {
public:
  /// \p Files are keyed by real paths in the checkout \p Root.
  Change(Diff Files, std::string Root);

  /// Whether \p J may read a file that changed. In doubt, it does.
  bool affects(const Job &J);

  /// Whether the place of \p F, or of one of its notes, changed.
  bool touches(const Finding &F);

private:
  const FileChange *find(StringRef File);
  bool reaches(const Compile &Command);
  bool isAffected(StringRef File);
  bool mayIncludeUnseen(StringRef File) const;

  Diff Files;
  std::string Root;
  llvm::StringSet<> GoneNames;
  bool HeaderChanged = false;
  IncludeScanner Scanner;
  SourceTexts Texts;
  llvm::StringMap<const FileChange *> Found;
  llvm::StringMap<bool> Affected;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_CHANGE_H
