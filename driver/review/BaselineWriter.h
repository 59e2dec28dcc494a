//===--- BaselineWriter.h - --write-baseline --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REVIEW_BASELINEWRITER_H
#define CUDA_TIDY_DRIVER_REVIEW_BASELINEWRITER_H

#include "driver/review/Baseline.h"
#include "driver/run/Scheduler.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda::driver {
/// Brings a baseline up to date for the files of one run. Entries of other
/// files stay, so that a run over a part of the project loses nothing.
class BaselineWriter {
public:
  /// \p Old is what \p Path holds now.
  BaselineWriter(StringRef Path, Baseline Old)
      : Path(Path), Root(baselineRoot(Path)), Names(Root, Texts),
        Old(std::move(Old)) {}

  /// Takes all but the compile errors out of \p Findings.
  void take(const Job &J, const Result &R, std::vector<Finding> &Findings);

  /// \p IsWholeProject says that no file which was left out includes the
  /// headers that were read. Returns the number of entries.
  Expected<size_t> write(bool IsWholeProject);

private:
  std::string Path, Root;
  SourceTexts Texts;
  Identifier Names;
  Baseline Old, New;
  llvm::StringSet<> Analysed, Incomplete, Read;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REVIEW_BASELINEWRITER_H
