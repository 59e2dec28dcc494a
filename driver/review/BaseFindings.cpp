//===--- BaseFindings.cpp - What a change did not bring -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/BaseFindings.h"

namespace clang::tidy::cuda::driver {

Baseline findingsOfBase(ArrayRef<std::pair<Job, Result>> Results,
                        Change &Changed, Identifier &Names, const Options &O) {
  Baseline Known;
  llvm::StringSet<> Read;
  auto Take = [&](const Job &, Result R) {
    for (Finding &F : R.Findings) {
      F.Parts.push_back(F.Main);
      for (Message &Place : std::exchange(F.Parts, {}))
        if (Changed.moveToPresent(F.Main = std::move(Place)))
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
