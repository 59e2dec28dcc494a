//===--- Run.cpp - From paths to an exit status ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/Run.h"
#include "clang-tidy/ClangTidy.h"
#include "driver/Fixes.h"
#include "driver/Project.h"
#include "driver/Report.h"
#include "driver/review/Review.h"

namespace clang::tidy::cuda::driver {
namespace {

/// Fixes that overlapped get their turn in a later round.
constexpr unsigned MaxFixRounds = 8;

/// One analysis of some jobs: picks the findings that count, and their fixes.
class Round {
public:
  explicit Round(const Options &O) : O(O) {}

  /// The findings of \p R that the user asked for and has not seen yet.
  std::vector<Finding> select(const Result &R) {
    std::vector<Finding> Selected;
    for (const Finding &F : R.Findings)
      if (passesLineFilter(F, O.LineFilter) && Seen.insert(F))
        Selected.push_back(F);
    return Selected;
  }

  void takeFixes(const Job &J, const Result &R, ArrayRef<Finding> Findings) {
    if (!O.Fix || Findings.empty())
      return;
    if (R.firstError() && !O.FixErrors) {
      Withheld |= llvm::any_of(Findings, [&](const Finding &F) {
        return !F.fix(O.FixNotes).empty();
      });
      return;
    }
    Strings Protected = J.Work.Command.ToolkitDirs;
    llvm::append_values(Protected, "/usr/include", "/usr/local/include",
                        "/usr/lib", dataPath("include"),
                        dataPath("clang/include"));
    for (StringRef Flag : J.Work.Command.Arguments)
      if (Flag.consume_front("-isystem") && !isWithin(J.file(), Flag))
        Protected.push_back(Flag.str());
    bool Any = false;
    for (const Finding &F : Findings) {
      Fixes.add(F.fix(O.FixNotes), R.Used, Protected);
      Any |= !F.fix(O.FixNotes).empty();
      HasCudaFixes |= F.isCuda() && !F.fix(O.FixNotes).empty();
    }
    if (Any)
      Fixed.push_back(J);
  }

  Fixer Fixes;
  std::vector<Job> Fixed;
  bool Withheld = false, HasCudaFixes = false;

private:
  const Options &O;
  FindingSet Seen;
};

} // namespace

/// Whether findings are chosen by line. Fixes move lines, so that a second
/// round would choose others.
static bool selectsByLine(const Options &O) {
  return !O.LineFilter.empty() || !O.DiffBase.empty() || !O.Baseline.empty();
}

/// Applies the fixes of \p First, then those of ours that a new look offers.
static bool fix(std::unique_ptr<Round> Current, const Options &O,
                StringRef Style) {
  if (Current->Withheld)
    say("note")
        << "files with compile errors were not fixed; --fix-errors would\n";
  unsigned Applied = 0;
  std::set<std::string> Changed, Errors;
  Fixer::Summary Last;
  for (unsigned Number = 1;; ++Number) {
    Last = Current->Fixes.apply(Style);
    Applied += Last.Applied;
    Changed.insert(Last.Changed.begin(), Last.Changed.end());
    Errors.insert(Last.Errors.begin(), Last.Errors.end());
    if (Last.Changed.empty() || !Errors.empty() || !Current->HasCudaFixes ||
        selectsByLine(O) || Number == MaxFixRounds)
      break;
    std::vector<Job> Again = std::move(Current->Fixed);
    Current = std::make_unique<Round>(O);
    runJobs(Again, O, [&](const Job &J, const Result &R) {
      std::vector<Finding> Left = Current->select(R);
      llvm::erase_if(Left, [](const Finding &F) { return !F.isCuda(); });
      Current->takeFixes(J, R, Left);
    });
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

Expected<int> run(const Options &O) {
  if (O.Paths.empty() && (O.BuildPath.empty() || O.CompileFlags))
    return llvm::createStringError(
        "no input; try 'cuda-tidy .', 'cuda-tidy -p build' or --help");
  Expected<std::vector<Job>> Jobs = Project(O).jobs();
  if (!Jobs)
    return Jobs.takeError();
  if (Jobs->empty())
    say("warning") << "no CUDA files were found\n";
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
  std::vector<Finding> All;
  auto First = std::make_unique<Round>(O);
  runJobs(*Jobs, O, [&](const Job &J, const Result &R) {
    std::vector<Finding> Shown = First->select(R);
    Scope.add(J, R, Shown);
    if (O.PrintPasses)
      printPasses(J.Work.Command, R);
    if (O.Format == Options::Syntax::Text)
      printFindings(Shown, *Context);
    Counts.add(J, R, Shown);
    First->takeFixes(J, R, Shown);
    llvm::move(Shown, std::back_inserter(All));
  });

  if (llvm::Error Error = Scope.finish())
    return Error;
  if (!O.Quiet)
    Counts.printSummary();
  if (!O.ExportFixes.empty())
    if (llvm::Error Error =
            exportFixes(All, Jobs->front().file(), O.ExportFixes))
      return Error;
  if (O.Fix && !fix(std::move(First), O,
                    Context->getOptions().FormatStyle.value_or("none")))
    return 1;
  return Counts.exitStatus(O);
}

} // namespace clang::tidy::cuda::driver
