//===--- Fixer.cpp - Turning fixes into new files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/fix/Fixer.h"
#include "support/StagedFile.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <csignal>

namespace clang::tidy::cuda::driver {

/// Tidies up after \p Edits as clang-tidy does: stray commas, empty
/// namespaces, and the layout if a style is set.
static Expected<std::vector<Edit>> tidyUp(StringRef File, StringRef Text,
                                          ArrayRef<Edit> Edits,
                                          StringRef StyleName, bool CleansUp) {
  Expected<format::FormatStyle> Style =
      format::getStyle(StyleName, File, "none");
  if (!Style)
    return Style.takeError();
  // Both parse the whole file, which takes minutes for some.
  if (!CleansUp && Style->DisableFormat)
    return Edits.vec();
  // Replacements cannot order two texts for one place, so those are joined.
  std::vector<Edit> Joined;
  for (const Edit &E : Edits) {
    if (!Joined.empty() && !Joined.back().Where.Length &&
        Joined.back().Where.Offset == E.Where.Offset)
      Joined.back() = {E.Where, Joined.back().Text + E.Text};
    else
      Joined.push_back(E);
  }
  tooling::Replacements All;
  for (const auto &[Where, New] : Joined)
    if (llvm::Error Error = All.add({File, Where.Offset, Where.Length, New}))
      return Error;
  if (CleansUp)
    if (llvm::Error Error =
            format::cleanupAroundReplacements(Text, All, *Style).moveInto(All))
      return Error;
  if (llvm::Error Error =
          format::formatReplacements(Text, All, *Style).moveInto(All))
    return Error;
  std::vector<Edit> Formatted;
  for (const tooling::Replacement &R : All)
    Formatted.push_back({{File.str(), R.getOffset(), R.getLength()},
                         R.getReplacementText().str()});
  return Formatted;
}

void Fixer::vouchFor(const std::set<std::string> &Files, const Inputs &Used,
                     const Strings &Protected) {
  for (const std::string &Path : Files) {
    const std::string &Real = RealPaths[Path] = realPath(Path);
    const StringRef Name = llvm::sys::path::filename(Path);
    for (const InputFile &File : Used.Files)
      if (StringRef(File.Path).ends_with(Name) && realPath(File.Path) == Real)
        Hashes[Real].insert(File.Hash);
    if (llvm::any_of(Protected, [&](StringRef Folder) {
          return isWithin(Real, realPath(Folder));
        }))
      Refused[Real] = "it is a system or toolkit header";
  }
}

bool Fixer::isEditable(const std::string &File) {
  const auto [Text, IsNew] = Texts.try_emplace(File);
  if (IsNew && !Refused.contains(File)) {
    if (llvm::Error Error = readFile(File).moveInto(Text->second))
      Refused[File] = toString(std::move(Error));
    else if (Hashes[File] != std::set{llvm::xxh3_64bits(Text->second)})
      Refused[File] = "it has changed since it was analysed";
    else if (!llvm::sys::fs::can_write(File))
      Refused[File] = "it is read-only";
  }
  if (IsNew && Refused.contains(File))
    Errors.push_back("'" + File + "' was not fixed: " + Refused[File]);
  return !Refused.contains(File);
}

void Fixer::add(const Finding &F, ArrayRef<Edit> Fix) {
  std::vector<Edit> Edits = Fix;
  for (Edit &E : Edits)
    if (!isEditable(E.Where.File = RealPaths.at(E.Where.File)))
      return;
  llvm::sort(Edits);
  Edits.erase(llvm::unique(Edits), Edits.end());
  if (!Taken.add(Edits))
    ++Overlapping;
  else if (!Edits.empty())
    Fixes.push_back({&F, std::move(Edits)});
}

Fixer::Selection Fixer::all() const {
  const auto Pointers = llvm::make_pointer_range(Fixes);
  return {Pointers.begin(), Pointers.end()};
}

static std::map<std::string, std::vector<Edit>>
editsOf(const Fixer::Selection &Chosen) {
  EditSet Edits;
  for (const Fixer::Fix *Each : Chosen)
    Edits.add(Each->Edits);
  return Edits.byFile();
}

Expected<std::vector<UnsavedFile>>
Fixer::preview(const Selection &Chosen) const {
  // A stock fix that deletes leaves it to the tool to remove what is left over.
  std::set<std::string> Untidy;
  for (const Fix *Each : Chosen)
    for (const Edit &E : Each->Edits)
      if (!Each->For->isCuda() && StringRef(E.Text).trim().empty() &&
          !StringRef(Each->For->Check).starts_with("clang-diagnostic-"))
        Untidy.insert(E.Where.File);
  std::vector<UnsavedFile> Files;
  for (auto &[File, Edits] : editsOf(Chosen)) {
    const std::string &Text = Texts.at(File);
    if (llvm::Error Error =
            tidyUp(File, Text, Edits, Style, Untidy.contains(File))
                .moveInto(Edits))
      return Error;
    if (std::string Fixed = applyEdits(Text, Edits); Fixed != Text)
      Files.push_back({File, std::move(Fixed)});
  }
  return Files;
}

Fixer::Blame Fixer::blame(ArrayRef<Finding> Findings,
                          const Selection &Chosen) const {
  std::map<std::string, std::map<size_t, StringRef>> ErrorsByLine;
  for (const Finding &F : Findings)
    if (F.Level == Severity::Error)
      ErrorsByLine[realPath(F.Main.File)].emplace(F.Main.Line, F.Main.Text);
  std::map<Edit, StringRef> Guilty;
  for (const auto &[File, Edits] : editsOf(Chosen)) {
    const auto &InFile = ErrorsByLine[File];
    size_t Done = 0, Line = 1;
    for (const Edit &E : Edits) {
      Line += StringRef(Texts.at(File)).slice(Done, E.Where.Offset).count('\n');
      const auto Next = InFile.lower_bound(Line);
      Line += llvm::count(E.Text, '\n');
      if (Next != InFile.end() &&
          Next->first + StringRef(E.Text).ends_with("\n") <= Line)
        Guilty.emplace(E, Next->second);
      Done = E.Where.Offset + E.Where.Length;
    }
  }
  Blame Found;
  for (const Fix *Each : Chosen)
    for (const Edit &E : Each->Edits)
      if (const auto Error = Guilty.find(E); Error != Guilty.end())
        Found.emplace(Each, Error->second);
  return Found;
}

llvm::Error Fixer::commit(ArrayRef<UnsavedFile> Files) const {
  // A fix may span files, so an interrupt waits until all are replaced.
  sigset_t All, Before;
  ::sigfillset(&All);
  ::pthread_sigmask(SIG_BLOCK, &All, &Before);
  llvm::scope_exit Unblock(
      [&] { ::pthread_sigmask(SIG_SETMASK, &Before, nullptr); });
  std::vector<StagedFile> Staged;
  for (const auto &[Path, Text] : Files) {
    if (llvm::expectedToOptional(readFile(Path)) != Texts.at(Path))
      return llvm::createStringError("nothing was fixed: '" + Path +
                                     "' has changed since it was analysed");
    if (llvm::Error Error = Staged.emplace_back(Path).write(Text))
      return llvm::createStringError("nothing was fixed: " +
                                     toString(std::move(Error)));
  }
  llvm::Error Failures = llvm::Error::success();
  for (StagedFile &File : Staged)
    Failures = llvm::joinErrors(std::move(Failures), File.commit());
  return Failures;
}

} // namespace clang::tidy::cuda::driver
