//===--- Directives.cpp - What other builds of a file see -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Directives.h"
#include "analysis/ast/RawTokens.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <algorithm>

namespace clang::tidy::cuda {

/// The words of each directive in \p Text, without the `#`. Clang's scanner of
/// directives is no use: it drops an `#if` that holds only code.
static std::vector<SmallVector<StringRef, 8>>
directivesIn(StringRef Text, const LangOptions &Language) {
  std::vector<SmallVector<StringRef, 8>> Lines;
  bool InDirective = false;
  lexText(Text, Language, [&](const Token &T, StringRef Spelling) {
    if (T.isAtStartOfLine()) {
      InDirective = T.is(tok::hash);
      if (InDirective)
        Lines.emplace_back();
    } else if (InDirective) {
      Lines.back().push_back(Spelling);
    }
    return true;
  });
  llvm::erase_if(Lines, [](const auto &Words) { return Words.empty(); });
  return Lines;
}

/// Whether \p Word of a condition means the same in every build.
bool Directives::isFixed(StringRef Word) const {
  if (!isAsciiIdentifierStart(Word.front()) || Word == "defined")
    return true;
  if (Word.starts_with("__"))
    return Word != "__CUDA_ARCH__";
  const MacroInfo *Macro = TU.PP.getMacroInfo(TU.PP.getIdentifierInfo(Word));
  const SourceManager &SM = TU.Context.getSourceManager();
  return Macro && SM.isInSystemHeader(Macro->getDefinitionLoc()) &&
         SM.getFileEntryRefForID(SM.getFileID(Macro->getDefinitionLoc()));
}

OptionalFileEntryRef Directives::findUserHeader(StringRef Written,
                                                FileEntryRef From) {
  SmallVector<StringRef, 8> Folders;
  if (Written.starts_with("\""))
    Folders.push_back(From.getDir().getName());
  for (const DirectoryLookup &Folder :
       TU.PP.getHeaderSearchInfo().search_dir_range())
    if (!Folder.isSystemHeaderDirectory())
      Folders.push_back(Folder.getName());
  for (const StringRef Folder : Folders) {
    SmallString<128> Path(Written.trim("\"<>"));
    if (llvm::sys::path::is_relative(Path))
      Path = (Folder + "/" + Path).str();
    if (auto Found = TU.PP.getFileManager().getOptionalFileRef(Path))
      return TU.PP.alreadyIncluded(*Found) ? Found : std::nullopt;
  }
  return std::nullopt;
}

static Directives::Definition readDefinition(ArrayRef<StringRef> Words,
                                             unsigned Offset) {
  Directives::Definition Read{Words.consume_front(), Offset};
  if (!Words.empty() && Words.front() == "(" &&
      Words.front().begin() == Read.Name.end())
    for (Words.consume_front(); !Words.empty();) {
      const StringRef Word = Words.consume_front();
      if (Word == ")")
        break;
      if (Word != ",")
        Read.Parameters.push_back(Word);
    }
  llvm::append_range(Read.Words, Words);
  return Read;
}

const Directives::File &Directives::scan(OptionalFileEntryRef Entry) {
  const auto [Slot, IsNew] =
      Files.try_emplace(Entry ? &Entry->getFileEntry() : nullptr);
  File &Read = Slot->second;
  const auto Buffer =
      IsNew && Entry
          ? TU.Context.getSourceManager().getMemoryBufferForFileOrNone(*Entry)
          : std::nullopt;
  if (!Buffer)
    return Read;
  const auto Lines =
      directivesIn(Buffer->getBuffer(), TU.Context.getLangOpts());
  llvm::DenseSet<StringRef> Defined;
  for (const ArrayRef<StringRef> Words : Lines)
    if (Words.size() > 1 && Words[0] == "define")
      Defined.insert(Words[1]);

  // For each open `#if`, its directives so far and whether all are fixed.
  SmallVector<std::pair<std::string, bool>, 8> Open;
  for (const ArrayRef<StringRef> Words : Lines) {
    const StringRef Kind = Words.front();
    const ArrayRef<StringRef> Rest = Words.drop_front();
    const unsigned Offset = Kind.begin() - Buffer->getBufferStart();
    if (Kind.starts_with("if"))
      Open.emplace_back("", true);
    if (Kind == "endif" && !Open.empty()) {
      Open.pop_back();
    } else if ((Kind.starts_with("if") || Kind.starts_with("el")) &&
               !Open.empty()) {
      const bool Guards =
          Kind == "ifndef" || (!Rest.empty() && Rest.front() == "!");
      Open.back().first += llvm::join(Words, " ");
      Open.back().second &= llvm::all_of(Rest, [&](StringRef Word) {
        return isFixed(Word) || (Guards && Defined.contains(Word));
      });
    } else {
      if (Rest.empty())
        continue;
      if (Kind == "define" || Kind == "undef")
        Read.Definitions.push_back(readDefinition(Rest, Offset));
      else if (const auto Header =
                   Kind == "include"
                       ? findUserHeader(llvm::join(Rest, ""), *Entry)
                       : std::nullopt)
        Read.Includes.emplace_back(Offset, *Header);
      continue;
    }
    Conditions &From = Read.Regions[Offset];
    for (const auto &[Text, Fixed] : Open)
      if (!Fixed)
        From.insert(Text);
  }
  return Read;
}

const Directives::File &Directives::fileOf(SourceLocation Loc) {
  const SourceManager &SM = TU.Context.getSourceManager();
  return scan(SM.getFileEntryRefForID(SM.getFileID(SM.getExpansionLoc(Loc))));
}

const Directives::Conditions &Directives::conditionsAt(SourceLocation Loc) {
  return fileOf(Loc).at(
      TU.Context.getSourceManager().getDecomposedExpansionLoc(Loc).second);
}

const Directives::Reach &Directives::reachOf(const File &Start) {
  Reach &Found = Reaches[&Start];
  SmallVector<const File *, 16> Work;
  if (Found.try_emplace(&Start).second)
    Work.push_back(&Start);
  while (!Work.empty()) {
    const File *From = Work.pop_back_val();
    for (const auto &[Offset, Header] : From->Includes) {
      Conditions Way = Found[From];
      Way.insert(From->at(Offset).begin(), From->at(Offset).end());
      const auto [Known, IsNew] = Found.try_emplace(&scan(Header), Way);
      if (IsNew || Way.size() < Known->second.size()) {
        Known->second = std::move(Way);
        Work.push_back(Known->first);
      }
    }
  }
  return Found;
}

bool Directives::reaches(SourceLocation Use, SourceLocation Declared) {
  const Reach &Included = reachOf(fileOf(Use));
  const auto *Way = Included.find(&fileOf(Declared));
  return Way != Included.end() &&
         std::ranges::includes(conditionsAt(Use), Way->second) &&
         std::ranges::includes(conditionsAt(Use), conditionsAt(Declared));
}

const llvm::MapVector<StringRef,
                      SmallVector<const Directives::Definition *, 1>> &
Directives::definitions() {
  if (ByName)
    return *ByName;
  ByName.emplace();
  const SourceManager &SM = TU.Context.getSourceManager();
  llvm::DenseSet<StringRef> Conditional;
  for (const auto &[In, Way] :
       reachOf(scan(SM.getFileEntryRefForID(SM.getMainFileID()))))
    for (const Definition &D : In->Definitions) {
      auto &All = (*ByName)[D.Name];
      All.push_back(&D);
      if (!In->at(D.Offset).empty())
        Conditional.insert(D.Name);
      // A header that another build includes instead was never read.
      if (!Way.empty() || (All.size() > 1 && Conditional.contains(D.Name)))
        Varying.insert(D.Name);
    }
  return *ByName;
}

bool Directives::varies(StringRef Macro) {
  return definitions().contains(Macro) && Varying.contains(Macro);
}

bool Directives::anyExpansion(
    StringRef Macro, llvm::function_ref<bool(const Definition &)> Test) {
  llvm::SmallSetVector<StringRef, 8> Work;
  Work.insert(Macro);
  for (size_t Next = 0; Next < Work.size(); ++Next)
    for (const Definition *D : definitions().lookup(Work[Next])) {
      if (Test(*D))
        return true;
      Work.insert_range(D->Words);
    }
  return false;
}

} // namespace clang::tidy::cuda
