//===--- FunctionUsers.cpp - Other files that use a function --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/project/FunctionUsers.h"
#include "driver/project/SourceTree.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::driver {

namespace {
/// The most that a file does with a name.
enum class Mention : uint8_t { None, Names, Declares, Defines };
} // namespace

static Mention mentionIn(const std::string &Text, StringRef Name) {
  if (!StringRef(Text).contains(Name))
    return Mention::None;
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.data(), Text.data(),
            Text.data() + Text.size());
  Mention Most = Mention::None;
  bool AfterVoid = false;
  Token T;
  auto Next = [&] {
    Raw.LexFromRawLexer(T);
    return T.isNot(tok::eof);
  };
  while (Next()) {
    const StringRef Word =
        T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
    // Attributes may stand between a kernel's `void` and its name.
    AfterVoid = Word == "void" ||
                (AfterVoid &&
                 !T.isOneOf(tok::semi, tok::l_brace, tok::star, tok::equal));
    if (Word != Name)
      continue;
    Most = std::max(Most, Mention::Names);
    if (!std::exchange(AfterVoid, false) || !Next() ||
        !T.isOneOf(tok::l_paren, tok::less))
      continue;
    // An explicit specialisation needs the template that it specialises.
    const bool Specialises = T.is(tok::less);
    while (!T.isOneOf(tok::semi, tok::l_brace) && Next())
      continue;
    Most =
        std::max(Most, T.is(tok::l_brace) && !Specialises ? Mention::Defines
                                                          : Mention::Declares);
  }
  return Most;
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
  std::set<std::string> Edited;
  for (const Edit &E : Fix)
    Edited.insert(E.Where.File);
  // The root's list leaves out a folder that git ignores.
  for (const StringRef Folder :
       {Root, llvm::sys::path::parent_path(Fix.front().Where.File)})
    for (const std::string &File : filesOf(Folder)) {
      const auto [Text, IsNew] = Texts.try_emplace(File);
      if (IsNew && llvm::sys::fs::is_regular_file(File))
        Text->second = llvm::expectedToOptional(readFile(File)).value_or("");
      const Mention Is = mentionIn(Text->second, Name);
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
