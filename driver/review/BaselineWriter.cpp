//===--- BaselineWriter.cpp - --write-baseline ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/BaselineWriter.h"
#include "support/StagedFile.h"

namespace clang::tidy::cuda::driver {
namespace fs = llvm::sys::fs;

void BaselineWriter::take(const Job &J, const Result &R,
                          std::vector<Finding> &Findings) {
  (R.Failure.empty() && !R.firstError() ? Analysed : Incomplete)
      .insert(J.file());
  if (!Old.Entries.empty())
    for (const InputFile &File : R.Used.Files)
      Read.insert(File.Path);
  llvm::erase_if(Findings, [&](const Finding &F) {
    if (F.Level != Severity::Error)
      New.add(F, Names);
    return F.Level != Severity::Error;
  });
}

Expected<size_t> BaselineWriter::write(bool IsWholeProject) {
  if (IsWholeProject && Incomplete.empty())
    Analysed.insert_range(Read.keys());
  llvm::StringSet<> Renewed;
  for (StringRef File : Analysed.keys())
    if (!Incomplete.contains(File))
      Renewed.insert(asUtf8(relativePath(File, Root)));
  for (const Baseline::Entry &Entry : Old.Entries)
    if (!Renewed.contains(Entry.Place.Path) &&
        fs::exists(Root + "/" + Entry.Place.Path))
      New.Entries.insert(Entry);
  bool IsDevice = fs::exists(Path) && !fs::is_regular_file(Path);
  if (llvm::Error Error = IsDevice ? overwriteFile(Path, New.print())
                                   : writeFile(realPath(Path), New.print()))
    return Error;
  return New.Entries.size();
}

} // namespace clang::tidy::cuda::driver
