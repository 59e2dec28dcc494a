//===--- BaseFindings.cpp - What a change did not bring -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/BaseFindings.h"

namespace clang::tidy::cuda::driver {

Baseline findingsOfBase(ArrayRef<std::pair<Job, Result>> Results,
                        Change &Changed, const std::string &Root,
                        const Options &O) {
  Baseline Known;
  llvm::StringSet<> Read;
  auto Take = [&](const Job &J, Result R) {
    SourceTexts Texts;
    const Overlay Old(J.Work.Unsaved);
    llvm::StringSet<> Placed;
    Identifier Names(Root, Texts);
    for (Finding &F : R.Findings) {
      for (Message &M : F.messages())
        if (const UnsavedFile *File = Old.find(M.File)) {
          M.File = Changed.renamed(M.File);
          if (Placed.insert(M.File).second)
            Texts.set(M.File, File->Text);
        }
      Known.add(F, Names);
    }
    for (const InputFile &File : R.Used.Files)
      Read.insert(absolutePath(File.Path));
  };
  auto IsInDoubt = [&](const Finding &F) {
    return F.Level != Severity::Error && !Changed.touches(F);
  };

  std::vector<Job> Jobs;
  for (const auto &[J, R] : Results)
    if (const FileChange *What = Changed.find(J.file());
        (!What || !What->OldPath.empty()) &&
        llvm::any_of(R.Findings, IsInDoubt))
      Jobs.emplace_back(J).Work.Unsaved = Changed.baseOf(R.Used);
  runJobs(Jobs, O, Take);

  // A file may have begun to include a header that the base has too.
  Jobs.clear();
  for (const auto &[J, R] : Results)
    for (const Finding &F : R.Findings)
      if (IsInDoubt(F) && Read.insert(F.Main.File).second)
        Jobs.emplace_back(jobForHeader(F.Main.File, J.Work.Command))
            .Work.Unsaved = Changed.baseOf(R.Used);
  runJobs(Jobs, O, Take);
  return Known;
}

} // namespace clang::tidy::cuda::driver
