//===--- Review.cpp - A run as CI wants it --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Review.h"
#include "driver/project/SourceTree.h"
#include "driver/report/CheckHelp.h"
#include "driver/report/Report.h"
#include "driver/review/Git.h"
#include "driver/review/Shard.h"

namespace clang::tidy::cuda::driver {
namespace fs = llvm::sys::fs;

/// The checkout that we are in, unless all files lie in another. Empty if none.
static std::string checkoutOf(ArrayRef<Job> Jobs) {
  std::string Here = checkoutRoot(realPath("."));
  auto IsHere = [&](const Job &J) {
    return isWithin(realPath(J.file()), Here);
  };
  if (Jobs.empty() || (!Here.empty() && llvm::any_of(Jobs, IsHere)))
    return Here;
  return checkoutRoot(realPath(Jobs.front().file()));
}

llvm::Error Review::openBaselines() {
  if (!O.WriteBaseline.empty()) {
    Expected<Baseline> Old = fs::is_regular_file(O.WriteBaseline)
                                 ? Baseline::load(O.WriteBaseline)
                                 : Baseline();
    if (!Old)
      return llvm::createStringError("will not overwrite " +
                                     toString(Old.takeError()));
    Writer.emplace(O.WriteBaseline, std::move(*Old));
  } else if (!O.Baseline.empty()) {
    Expected<Baseline> Loaded = Baseline::load(O.Baseline);
    if (!Loaded)
      return llvm::createStringError("cannot use the baseline " +
                                     toString(Loaded.takeError()));
    Known.emplace(*Loaded);
    Names.emplace(baselineRoot(O.Baseline), Texts);
  }
  return llvm::Error::success();
}

llvm::Error Review::begin(std::vector<Job> &Jobs) {
  if (llvm::Error Error = openBaselines())
    return Error;
  size_t Total = Jobs.size();
  std::string Root = checkoutOf(Jobs);
  if (O.Format != Options::Syntax::Text)
    Output.emplace(Root.empty() ? realPath(".") : Root);
  if (!O.DiffBase.empty()) {
    Expected<Diff> Files =
        Root.empty()
            ? llvm::createStringError("the files are not in a git checkout")
            : changesSince(O.DiffBase, Root);
    if (!Files)
      return llvm::createStringError("--diff=" + O.DiffBase + ": " +
                                     toString(Files.takeError()));
    Changed.emplace(std::move(*Files), Root);
    llvm::erase_if(Jobs, [&](const Job &J) { return !Changed->affects(J); });
  }
  if (O.ShardCount)
    keepShard(Jobs, O.Shard, O.ShardCount);
  if (Total && Jobs.empty() && !O.Quiet)
    say("") << (O.ShardCount ? "no file is left for this shard\n"
                             : "the change affects no CUDA file\n");
  return llvm::Error::success();
}

void Review::add(const Job &J, const Result &R,
                 std::vector<Finding> &Findings) {
  if (Writer)
    Writer->take(J, R, Findings);
  // The baseline comes first, or a new copy of an old line would pass for it.
  if (Known)
    InBaseline += Known->removeKnown(Findings, *Names);
  if (Changed)
    OutsideChange += std::erase_if(Findings, [&](const Finding &F) {
      return F.Level != Severity::Error && !Changed->touches(F);
    });
  if (Output)
    return Output->add(J, R, Findings);
  // Tools that read the text heed neither the exit status nor other files.
  auto IsOwnError = [&](const Finding &F) {
    return F.Level == Severity::Error && F.Main.File == J.file();
  };
  if (auto Gap = incompleteness(J.file(), R);
      Gap && llvm::none_of(R.Findings, IsOwnError) && Gaps.insert(*Gap))
    llvm::outs() << J.file() << ":1:1: error: " << Gap->Main.Text << " ["
                 << Gap->Check << "]\n";
}

llvm::Error Review::finish() {
  if (O.Format == Options::Syntax::Sarif)
    Output->writeSarif(llvm::outs());
  else if (O.Format == Options::Syntax::GitHub)
    Output->writeGitHub(llvm::outs());
  else if (O.Format == Options::Syntax::GitLab)
    Output->writeGitLab(llvm::outs());

  if (InBaseline && !O.Quiet)
    say("") << counted(InBaseline, "finding") << " hidden by the baseline\n";
  if (OutsideChange && !O.Quiet)
    say("") << counted(OutsideChange, "finding") << " outside the change\n";
  if (!Writer)
    return llvm::Error::success();
  auto IsFolder = [](const std::string &Path) {
    return fs::is_directory(Path);
  };
  Expected<size_t> Entries =
      Writer->write(!O.ShardCount && llvm::all_of(O.Paths, IsFolder));
  if (Entries && !O.Quiet)
    say("") << "'" << O.WriteBaseline << "' now holds "
            << counted(*Entries, "finding") << "\n";
  return Entries.takeError();
}

} // namespace clang::tidy::cuda::driver
