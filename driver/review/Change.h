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
  /// \p Files are keyed by real paths in the checkout \p Root, and were
  /// compared with the commit \p Base.
  Change(Diff Files, std::string Root, std::string Base);

  /// Whether \p J may read a file that changed. In doubt, it does.
  bool affects(const Job &J);

  /// Whether the place of \p F, of a note or of a part changed.
  bool touches(const Finding &F);
  /// The base's text of the changed files in \p Used, and of those that are
  /// gone. A new file keeps the text that it has.
  std::vector<UnsavedFile> baseOf(const Inputs &Used);
  /// Moves \p M, a place in the base, to where its line is now. Returns false
  /// if the line is gone.
  bool moveToPresent(Message &M);
  /// Null if \p File did not change.
  const FileChange *find(StringRef File);

private:
  const std::optional<std::string> &baseText(StringRef File,
                                             const FileChange &What);
  bool reaches(const Compile &Command);
  bool isAffected(StringRef File);
  bool mayIncludeUnseen(StringRef File) const;

  Diff Files;
  std::string Root, Base;
  llvm::StringMap<std::optional<std::string>> BaseTexts;
  llvm::StringMap<std::string> NewNames;
  llvm::StringSet<> GoneNames;
  bool HeaderChanged = false;
  IncludeScanner Scanner;
  SourceTexts Texts;
  llvm::StringMap<const FileChange *> Found;
  llvm::StringMap<bool> Affected;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_CHANGE_H
