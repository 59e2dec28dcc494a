//===--- Run.cpp - From paths to an exit status ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/cli/Run.h"
#include "clang-tidy/ClangTidy.h"
#include "driver/fix/Fixes.h"
#include "driver/project/Project.h"
#include "driver/report/Report.h"
#include "driver/report/ResourceTable.h"
#include "driver/review/Review.h"

namespace clang::tidy::cuda::driver {
namespace {

/// Fixes that overlapped get their turn in a later round.
constexpr unsigned MaxFixRounds = 8;

/// One analysis of some jobs: picks the findings that count, and their fixes.
class Round {
public:
  /// Stock checks are fixed once, as in clang-tidy, and so not in \p IsRepeat.
  Round(const Options &O, bool IsRepeat) : O(O), IsRepeat(IsRepeat) {}

  /// The findings of \p R that count and that no other job had.
  std::vector<Finding> unseen(const Result &R) {
    std::vector<Finding> Unseen;
    for (const Finding &F : R.Findings)
      if (counts(F) && Seen.insert(F))
        Unseen.push_back(F);
    return Unseen;
  }

  /// Keeps \p Chosen, and what \p R adds to the findings kept before.
  void keep(const Job &J, const Result &R, std::vector<Finding> Chosen) {
    llvm::copy_if(R.Findings, std::back_inserter(Chosen),
                  [&](const Finding &F) { return Kept.contains(F); });
    for (const Finding &F : Chosen)
      Kept.insert(F);
    if (O.Fix)
      offerFixes(J, R, Chosen);
  }

  /// With the fixes of all jobs that had them.
  const std::vector<Finding> &findings() const { return Kept.findings(); }

  Fixer::Summary applyFixes(StringRef Style) {
    // Our fixes copy text that a stock fix may rename, so they wait a round.
    const bool StockFirst =
        llvm::any_of(Fixable.findings(), [&](const Finding &F) {
          return !F.isCuda() && !F.fix(O.FixNotes).empty();
        });
    unsigned Waiting = 0;
    for (const Finding &F : Fixable.findings()) {
      const bool Ours = F.isCuda() && !F.fix(O.FixNotes).empty();
      HasCudaFixes |= Ours;
      if (Ours && StockFirst)
        ++Waiting;
      else
        Fixes.add(F.fix(O.FixNotes));
    }
    Fixer::Summary Done = Fixes.apply(Style);
    Done.Overlapping += Waiting;
    return Done;
  }

  Fixer Fixes;
  std::vector<Job> Fixed;
  /// The files that were fixed in spite of compile errors.
  std::set<std::string> Broken;
  bool Withheld = false, HasCudaFixes = false;

private:
  bool counts(const Finding &F) const {
    return (!IsRepeat || F.isCuda()) && passesLineFilter(F, O.LineFilter);
  }

  void offerFixes(const Job &J, const Result &R, ArrayRef<Finding> Findings) {
    bool Any = llvm::any_of(
        Findings, [&](const Finding &F) { return !F.fix(O.FixNotes).empty(); });
    if (R.firstError() && !O.FixErrors) {
      Withheld |= Any;
      return;
    }
    Strings Protected = J.Work.Command.ToolkitDirs;
    llvm::append_values(Protected, "/usr/include", "/usr/local/include",
                        "/usr/lib", dataPath("include"),
                        dataPath("clang/include"));
    for (StringRef Flag : J.Work.Command.Arguments)
      if (Flag.consume_front("-isystem") && !isWithin(J.file(), Flag))
        Protected.push_back(Flag.str());
    for (const Finding &F : Findings) {
      Fixes.vouchFor(F.fix(/*FromNotes=*/true), R.Used, Protected);
      Fixable.insert(F);
    }
    if (Any)
      Fixed.push_back(J);
    if (R.firstError())
      Broken.insert(J.file());
  }

  const Options &O;
  bool IsRepeat;
  FindingSet Seen, Kept, Fixable;
};

} // namespace

/// Whether findings are chosen by line. Fixes move lines, so that a second
/// round would choose others.
static bool selectsByLine(const Options &O) {
  return !O.LineFilter.empty() || !O.DiffBase.empty() || !O.Baseline.empty();
}

/// Applies the fixes of \p Current, then those of ours that a new look offers.
static bool fix(std::unique_ptr<Round> Current, const Options &O,
                StringRef Style) {
  if (Current->Withheld)
    say("note")
        << "files with compile errors were not fixed; --fix-errors would\n";
  unsigned Applied = 0;
  std::set<std::string> Changed, Restored, Errors;
  Fixer::Summary Last;
  for (unsigned Number = 1;; ++Number) {
    Last = Current->applyFixes(Style);
    Errors.insert(Last.Errors.begin(), Last.Errors.end());
    std::set<std::string> Standing(Last.Changed.begin(), Last.Changed.end());
    const bool Repeats = !Standing.empty() && Current->HasCudaFixes;
    auto Next = std::make_unique<Round>(O, /*IsRepeat=*/true);
    if (Repeats)
      runJobs(Current->Fixed, O, [&](const Job &J, const Result &R) {
        const Finding *Error = R.firstError();
        if (!Error || Current->Broken.contains(J.file()))
          return Next->keep(J, R, Next->unseen(R));
        Errors.insert("the fixes for '" + J.file() +
                      "' were taken back, as it does not compile with them: " +
                      Error->Main.Text);
        const Fixer::Summary Undone = Current->Fixes.undo(R.Used);
        Errors.insert(Undone.Errors.begin(), Undone.Errors.end());
        for (const std::string &File : Undone.Changed) {
          Standing.erase(File);
          Restored.insert(File);
        }
      });
    Applied += Current->Fixes.standing();
    Changed.merge(Standing);
    if (!Repeats || selectsByLine(O) || Number == MaxFixRounds)
      break;
    Current = std::move(Next);
    // Another file that includes one of these would offer the same fixes again.
    for (const std::string &File : Restored)
      Current->Fixes.refuse(File, "its fixes broke a file");
  }
  for (const std::string &Error : Errors)
    say("error") << Error << "\n";
  if (Last.Overlapping)
    say("note") << counted(Last.Overlapping, "fix", "fixes")
                << " overlapped others; run again to apply what is left\n";
  if (!O.Quiet && Applied)
    say("") << "applied " << counted(Applied, "fix", "fixes") << " to "
            << counted(Changed.size(), "file") << "\n";
  return Errors.empty();
}

static int printResources(const std::vector<Job> &Jobs, const Options &O) {
  Tally Counts;
  ResourceTable Table;
  runJobs(Jobs, O, [&](const Job &J, const Result &R) {
    for (const KernelResources &Kernel : R.Kernels)
      Table.add(Kernel);
    Counts.add(J, R, {});
  });
  if (O.ResourcesAsJson)
    Table.printJson(llvm::outs());
  else
    Table.printText(llvm::outs());
  return Counts.exitStatus(O);
}

Expected<int> run(const Options &O) {
  if (O.Paths.empty() && (O.BuildPath.empty() || O.CompileFlags))
    return llvm::createStringError(
        "no input; try 'cuda-tidy .', 'cuda-tidy -p build' or --help");
  Expected<std::vector<Job>> Jobs = Project(O).jobs();
  if (!Jobs)
    return Jobs.takeError();
  if (Jobs->empty())
    say("warning") << "no CUDA files were found\n";
  if (O.Resources)
    return printResources(*Jobs, O);
  Review Scope(O);
  if (llvm::Error Error = Scope.begin(*Jobs))
    return Error;
  if (Jobs->empty()) {
    if (llvm::Error Error = Scope.finish())
      return Error;
    return 0;
  }

  std::unique_ptr<ClangTidyContext> Context = makeContext(O);
  if (Jobs->front().Failure.empty()) {
    Context->setCurrentFile(Jobs->front().file());
    if (!Context->isCheckEnabled("cuda-unchecked-error") &&
        getCheckNames(Context->getOptions(), O.AlphaCheckers, O.CustomChecks)
            .empty())
      return O.AllowNoChecks ? Expected<int>(0)
                             : llvm::createStringError("no checks enabled");
  }

  Tally Counts;
  auto First = std::make_unique<Round>(O, /*IsRepeat=*/false);
  runJobs(*Jobs, O, [&](const Job &J, const Result &R) {
    std::vector<Finding> Shown = First->unseen(R);
    Scope.add(J, R, Shown);
    First->keep(J, R, Shown);
    if (O.PrintPasses)
      printPasses(J.Work.Command, R);
    if (O.Format == Options::Syntax::Text)
      printFindings(Shown, *Context);
    Counts.add(J, R, Shown);
  });

  if (llvm::Error Error = Scope.finish())
    return Error;
  if (!O.Quiet)
    Counts.printSummary();
  if (!O.ExportFixes.empty())
    if (llvm::Error Error =
            exportFixes(First->findings(), Jobs->front().file(), O.ExportFixes))
      return Error;
  if (O.Fix && !fix(std::move(First), O,
                    Context->getOptions().FormatStyle.value_or("none")))
    return 1;
  return Counts.exitStatus(O);
}

} // namespace clang::tidy::cuda::driver
