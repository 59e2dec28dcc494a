//===--- Fixes.cpp - Applies fixes ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/fix/Fixes.h"
#include "driver/parse/Repairs.h"
#include "support/StagedFile.h"
#include "clang/Format/Format.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {
bool EditSet::add(ArrayRef<Edit> Fix) {
  std::vector<const Edit *> New;
  for (const Edit &E : Fix) {
    const auto &Known = Files[E.Where.File];
    Place Own(E.Where.Offset, E.Where.Length);
    auto [First, Last] = Known.equal_range(Own);
    if (std::any_of(First, Last,
                    [&](const auto &Other) { return Other.second == E.Text; }))
      continue;
    // Known edits do not overlap each other, so only neighbours can be hit.
    auto Overlaps = [&](Place Other) {
      return Own.first < Other.first + Other.second &&
             Other.first < Own.first + Own.second;
    };
    for (auto It = First == Known.begin() ? First : std::prev(First);
         It != Known.end() && It->first.first <= Own.first + Own.second; ++It)
      if (Overlaps(It->first))
        return false;
    New.push_back(&E);
  }
  for (const Edit *E : New)
    Files[E->Where.File].emplace(Place(E->Where.Offset, E->Where.Length),
                                 E->Text);
  return true;
}

std::map<std::string, std::vector<Edit>> EditSet::byFile() const {
  std::map<std::string, std::vector<Edit>> Result;
  for (const auto &[File, Edits] : Files)
    for (const auto &[Where, Text] : Edits)
      Result[File].push_back({{File, Where.first, Where.second}, Text});
  return Result;
}

std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits) {
  bool UsesCrLf = Text.detectEOL() == "\r\n";
  std::string Result;
  // Nothing may come before a byte order mark.
  size_t Done = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  Result += Text.take_front(Done);
  for (auto [Where, New] : Edits) {
    size_t Begin = Where.Offset;
    if (UsesCrLf) {
      replaceAll(New, "\r\n", "\n");
      replaceAll(New, "\n", "\r\n");
      // An insertion "before the \n" belongs before the \r.
      if (!Where.Length && Begin > Done &&
          Text.substr(Begin - 1).starts_with("\r\n"))
        --Begin;
    }
    Result += Text.slice(Done, Begin);
    Result += New;
    Done = std::max(Done, Begin + Where.Length);
  }
  return Result += Text.substr(Done);
}

/// Tidies up after \p Edits as clang-tidy does: stray commas, empty
/// namespaces, and the layout if a style is set.
static Expected<std::vector<Edit>> tidyUp(StringRef File, StringRef Text,
                                          ArrayRef<Edit> Edits,
                                          StringRef StyleName) {
  Expected<format::FormatStyle> Style =
      format::getStyle(StyleName, File, "none");
  if (!Style)
    return Style.takeError();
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

void Fixer::vouchFor(ArrayRef<Edit> Fix, const Inputs &Used,
                     const Strings &Protected) {
  StringRef Previous;
  for (const Edit &E : Fix) {
    if (std::exchange(Previous, E.Where.File) == E.Where.File)
      continue;
    // Links are resolved, so that they stay links and a file is edited once.
    const std::string &Real = RealPaths[E.Where.File] = realPath(E.Where.File);
    StringRef Name = llvm::sys::path::filename(E.Where.File);
    for (const InputFile &File : Used.Files)
      if (StringRef(File.Path).ends_with(Name) && realPath(File.Path) == Real)
        Hashes[Real].insert(File.Hash);
    if (llvm::any_of(Protected, [&](StringRef Folder) {
          return isWithin(Real, realPath(Folder));
        }))
      Refused[Real] = "it is a system or toolkit header";
  }
}

void Fixer::add(ArrayRef<Edit> Fix) {
  if (!Fix.empty())
    for (Edit &E : Fixes.emplace_back(Fix))
      E.Where.File = RealPaths.at(E.Where.File);
}

Fixer::Summary Fixer::apply(StringRef Style) {
  auto IsEditable = [&](const Edit &E) {
    const std::string &File = E.Where.File;
    if (auto [Text, IsNew] = Texts.try_emplace(File);
        IsNew && !Refused.contains(File)) {
      if (llvm::Error Error = readFile(File).moveInto(Text->second))
        Refused[File] = toString(std::move(Error));
      else if (Hashes[File] != std::set{llvm::xxh3_64bits(Text->second)})
        Refused[File] = "it has changed since it was analysed";
      else if (!llvm::sys::fs::can_write(File))
        Refused[File] = "it is read-only";
    }
    return !Refused.contains(File);
  };

  Summary Done;
  EditSet Edits;
  llvm::erase_if(Fixes, [&](const std::vector<Edit> &Fix) {
    if (!llvm::all_of(Fix, IsEditable))
      return true;
    const bool Overlaps = !Edits.add(Fix);
    Done.Overlapping += Overlaps;
    return Overlaps;
  });
  for (const auto &[File, Why] : Refused)
    if (Texts.contains(File))
      Done.Errors.push_back("'" + File + "' was not fixed: " + Why);

  // A fix may span files, so all are written out before any is replaced.
  std::vector<StagedFile> Staged;
  auto Stage = [&](const std::string &File,
                   std::vector<Edit> Own) -> llvm::Error {
    const std::string &Text = Texts[File];
    if (llvm::Error Error = tidyUp(File, Text, Own, Style).moveInto(Own))
      return Error;
    std::string Fixed = applyEdits(Text, Own);
    if (Fixed == Text)
      return llvm::Error::success();
    Written[File] = llvm::xxh3_64bits(Fixed);
    return Staged.emplace_back(File).write(Fixed);
  };
  for (const auto &[File, Own] : Edits.byFile())
    if (llvm::Error Error = Stage(File, Own)) {
      Done.Errors.push_back("nothing was fixed: " + toString(std::move(Error)));
      Written.clear();
      return Done;
    }
  for (StagedFile &File : Staged) {
    if (llvm::Error Error = File.commit())
      Done.Errors.push_back(toString(std::move(Error)));
    else
      Done.Changed.push_back(File.path());
  }
  return Done;
}

unsigned Fixer::standing() const {
  return llvm::count_if(Fixes, [&](const std::vector<Edit> &Fix) {
    return llvm::any_of(
        Fix, [&](const Edit &E) { return Written.contains(E.Where.File); });
  });
}

Fixer::Summary Fixer::undo(const Inputs &Used) {
  std::set<std::string> Files;
  for (const InputFile &File : Used.Files)
    if (std::string Real = realPath(File.Path); Written.contains(Real))
      Files.insert(std::move(Real));
  for (size_t Known = 0; std::exchange(Known, Files.size()) != Files.size();)
    for (const std::vector<Edit> &Fix : Fixes)
      if (llvm::any_of(
              Fix, [&](const Edit &E) { return Files.contains(E.Where.File); }))
        for (const Edit &E : Fix)
          Files.insert(E.Where.File);

  Summary Done;
  auto Restore = [&](const std::string &File, uint64_t Hash) -> llvm::Error {
    Expected<std::string> Text = readFile(File);
    if (!Text)
      return Text.takeError();
    if (llvm::xxh3_64bits(*Text) != Hash)
      return llvm::createStringError(
          "'" + File + "' keeps its fixes: it has been edited since");
    return writeFile(File, Texts.at(File));
  };
  for (const std::string &File : Files)
    if (const auto Entry = Written.extract(File)) {
      if (llvm::Error Error = Restore(File, Entry.mapped()))
        Done.Errors.push_back(toString(std::move(Error)));
      else
        Done.Changed.push_back(File);
    }
  return Done;
}

} // namespace clang::tidy::cuda::driver
