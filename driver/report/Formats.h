//===--- Formats.h - Findings for review tools ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_FORMATS_H
#define CUDA_TIDY_DRIVER_REPORT_FORMATS_H

#include "driver/report/Identity.h"
#include "driver/run/Scheduler.h"

namespace clang::tidy::cuda::driver {
/// Gathers a run's findings, and writes them as one document.
class Document {
public:
  /// Paths are written as seen from \p Root.
  explicit Document(const std::string &Root) : Root(Root), Names(Root, Texts) {}
  Document(const Document &) = delete;

  /// \p Shown are the findings of \p R that are to be reported.
  void add(const Job &J, const Result &R, ArrayRef<Finding> Shown);

  void writeSarif(raw_ostream &OS);
  void writeGitHub(raw_ostream &OS);
  void writeGitLab(raw_ostream &OS);

private:
  std::vector<Finding> findings();
  /// From the root; absolute for a file outside it.
  const std::string &pathOf(StringRef File);
  std::string placeOf(const Message &M);
  /// The message of \p F, and a line for each note.
  std::string textWithNotes(const Finding &F);

  std::string Root;
  SourceTexts Texts;
  Identifier Names;
  llvm::StringMap<std::string> Paths;
  FindingSet Gathered; ///< Each has a file.
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_FORMATS_H
