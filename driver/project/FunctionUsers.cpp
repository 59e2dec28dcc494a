//===--- FunctionUsers.cpp - Other files that use a function --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/project/FunctionUsers.h"
#include "analysis/ast/RawTokens.h"
#include "driver/project/SourceTree.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::driver {

/// Past this many searches, it is cheaper to index a file than to scan it
/// again.
static constexpr unsigned FewSearches = 16;

llvm::StringMap<FunctionUsers::Mention>
FunctionUsers::mentionsIn(const std::string &Text) {
  llvm::StringMap<Mention> Found;
  auto Note = [&](StringRef Name, Mention Is) {
    Found[Name] = std::max(Found[Name], Is);
  };
  // Attributes may stand beside a kernel's name, so each word between `void`
  // and the end of the signature may be it, if a bracket follows.
  SmallVector<StringRef, 2> Functions;
  StringRef Word;
  bool InSignature = false;
  lexText(Text, plainCxx(), [&](const Token &T, StringRef) {
    if (InSignature && !Word.empty() && T.is(tok::l_paren))
      Functions.push_back(Word);
    // An explicit specialisation needs the template that it specialises.
    if (InSignature && !Word.empty() && T.is(tok::less))
      Note(Word, Mention::Declares);
    const bool IsPointer = Word == "void" && Functions.empty() &&
                           T.isOneOf(tok::star, tok::r_paren);
    Word = T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
    if (!Word.empty())
      Note(Word, Mention::Names);
    InSignature |= Word == "void";
    if (IsPointer || T.isOneOf(tok::semi, tok::l_brace)) {
      InSignature = false;
      for (const StringRef Name : std::exchange(Functions, {}))
        Note(Name, T.is(tok::semi) ? Mention::Declares : Mention::Defines);
    }
    return true;
  });
  return Found;
}

FunctionUsers::Mention FunctionUsers::mentionIn(const std::string &File,
                                                StringRef Name) {
  const auto [Entry, IsNew] = Sources.try_emplace(File);
  auto &[Text, Mentions] = Entry->second;
  if (IsNew && llvm::sys::fs::is_regular_file(File))
    Text = llvm::expectedToOptional(readFile(File)).value_or("");
  if (!Mentions && (Searches > FewSearches || StringRef(Text).contains(Name)))
    Mentions = mentionsIn(std::exchange(Text, ""));
  return Mentions ? Mentions->lookup(Name) : Mention::None;
}

const Strings &FunctionUsers::filesOf(StringRef Root) {
  const auto [Entry, IsNew] = Files.try_emplace(Root);
  if (IsNew)
    Entry->second = listSourceTree(Root);
  return Entry->second;
}

std::string
FunctionUsers::find(StringRef Name, ArrayRef<Edit> Fix, StringRef Root,
                    llvm::function_ref<bool(StringRef File)> Includes) {
  ++Searches;
  std::set<std::string> Edited;
  for (const Edit &E : Fix)
    Edited.insert(E.Where.File);
  // The root's list leaves out a folder that git ignores.
  for (const StringRef Folder :
       {Root, llvm::sys::path::parent_path(Fix.front().Where.File)})
    for (const std::string &File : filesOf(Folder)) {
      const Mention Is = mentionIn(File, Name);
      if ((Is == Mention::Declares ||
           (Is == Mention::Names && Includes(File))) &&
          llvm::none_of(Edited, [&](const std::string &Own) {
            return llvm::sys::fs::equivalent(Own, File);
          }))
        return File;
    }
  return "";
}

} // namespace clang::tidy::cuda::driver
