//===--- Workspace.cpp - Analyses an editor's text ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/lsp/Workspace.h"
#include "driver/report/CheckHelp.h"
#include "driver/review/Baseline.h"

namespace clang::tidy::cuda::driver {
std::vector<Job> Workspace::jobsFor(const std::string &File) {
  std::lock_guard Guard(Lock);
  if (IsOutdated.exchange(false)) {
    Builds.emplace(O);
    JobsOf.clear();
  }
  auto [Entry, IsNew] = JobsOf.try_emplace(File);
  if (IsNew)
    if (llvm::Error Error = Builds->jobsFor(File).moveInto(Entry->second))
      Entry->second = {{{}, toString(std::move(Error))}};
  return Entry->second;
}

std::unique_ptr<Presentation>
Workspace::analyse(const llvm::lsp::URIForFile &Uri, const std::string &Text) {
  std::string File = pathOf(Uri);
  std::vector<Job> Jobs = jobsFor(File);
  // Saved text may have its result in the cache.
  if (SourceTexts()[File].text() != Text || Text.empty())
    for (Job &J : Jobs)
      J.Work.Unsaved = {{File, Text}};

  FindingSet Merged;
  runJobs(Jobs, O, [&](const Job &, Result R) {
    {
      Vendored Others(File);
      std::lock_guard Guard(Lock);
      Builds->curate(R, Others);
    }
    if (auto Gap = incompleteness(File, R))
      Merged.insert(*Gap);
    for (const Finding &F : R.Findings)
      Merged.insert(F);
  });

  std::vector<Finding> Findings = Merged.findings();
  auto Shown = std::make_unique<Presentation>(Uri, Text);
  if (!O.Baseline.empty()) {
    Identifier Names(baselineRoot(O.Baseline), Shown->texts());
    if (Expected<Baseline> Known = Baseline::load(O.Baseline))
      BaselineMatcher(*Known).removeKnown(Findings, Names);
    else
      say("warning") << "cannot use the baseline "
                     << toString(Known.takeError()) << "\n";
  }
  for (const Finding &F : Findings)
    Shown->add(F);
  return Shown;
}

} // namespace clang::tidy::cuda::driver
