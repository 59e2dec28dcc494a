//===--- MacroText.cpp - Macros as lists of words -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/MacroText.h"
#include "analysis/ast/Names.h"

namespace clang::tidy::cuda {

/// A checker is far smaller; this ends macros that multiply.
static constexpr size_t MaxWords = 4096;

size_t groupLength(Words Text) {
  int Depth = 0;
  for (const auto &[Index, Word] : llvm::enumerate(Text)) {
    Depth += (Word == "(" || Word == "{" || Word == "[") -
             (Word == ")" || Word == "}" || Word == "]");
    if (Depth <= 0)
      return Index + 1;
  }
  return Text.size();
}

Words takeGroup(Words &Text) {
  const Words Group = Text.take_front(groupLength(Text));
  Text = Text.drop_front(Group.size());
  return Group.size() < 2 ? Words() : Group.drop_front().drop_back();
}

SmallVector<Words, 4> splitOn(Words Text, StringRef Separator) {
  SmallVector<Words, 4> Parts;
  size_t Start = 0;
  for (size_t At = 0; At < Text.size(); At += groupLength(Text.drop_front(At)))
    if (Text[At] == Separator) {
      Parts.push_back(Text.slice(Start, At - Start));
      Start = At + 1;
    }
  Parts.push_back(Text.drop_front(Start));
  return Parts;
}

static std::vector<std::string> substitute(const Preprocessor &PP,
                                           const MacroInfo &Macro, Words List) {
  const SmallVector<Words, 4> Arguments = splitOn(List, ",");
  std::vector<std::string> Text;
  bool Quotes = false, Pastes = false;
  for (const Token &T : Macro.tokens()) {
    if (T.isOneOf(tok::hash, tok::hashhash)) {
      (T.is(tok::hash) ? Quotes : Pastes) = true;
      continue;
    }
    const size_t Before = Text.size();
    const int Index = T.getIdentifierInfo()
                          ? Macro.getParameterNum(T.getIdentifierInfo())
                          : -1;
    if (std::exchange(Quotes, false) || tok::isStringLiteral(T.getKind()))
      Text.emplace_back(OpaqueWord);
    else if (Index < 0)
      Text.push_back(PP.getSpelling(T));
    else if (size_t(Index) < Arguments.size())
      Text.insert(Text.end(), Arguments[Index].begin(),
                  Macro.isVariadic() && Index + 1U == Macro.getNumParams()
                      ? List.end()
                      : Arguments[Index].end());
    if (std::exchange(Pastes, false) && Before && Text.size() > Before &&
        Text[Before - 1] != ",") {
      Text[Before - 1] += Text[Before];
      Text.erase(Text.begin() + ptrdiff_t(Before));
    }
  }
  return Text;
}

static void expand(Unit &TU, Words Text, SourceLocation Loc,
                   SmallVectorImpl<StringRef> &Active,
                   llvm::StringSet<> &Expanded, std::vector<std::string> &Out) {
  const SourceManager &SM = TU.Context.getSourceManager();
  while (!Text.empty() && Out.size() < MaxWords) {
    const std::string &Word = Text.consume_front();
    const MacroInfo *Macro =
        isValidAsciiIdentifier(Word) && !llvm::is_contained(Active, Word)
            ? TU.get<Names>().macroAt(Loc, Word)
            : nullptr;
    if (!Macro ||
        (Macro->isFunctionLike() && (Text.empty() || Text.front() != "("))) {
      Out.push_back(Word);
      continue;
    }
    // NDEBUG removes an `assert`, so it stands for nothing.
    const Words Arguments = Macro->isFunctionLike() ? takeGroup(Text) : Words();
    if (Word == "assert")
      continue;
    if (Macro->isBuiltinMacro() ||
        (Macro->isObjectLike() &&
         SM.isInSystemHeader(Macro->getDefinitionLoc()))) {
      Out.emplace_back(OpaqueWord);
      continue;
    }
    Expanded.insert(Word);
    Active.push_back(Word);
    expand(TU, substitute(TU.PP, *Macro, Arguments), Loc, Active, Expanded,
           Out);
    Active.pop_back();
  }
}

std::vector<std::string> expandMacros(Unit &TU, Words Text, SourceLocation Loc,
                                      StringRef Kept,
                                      llvm::StringSet<> &Expanded) {
  std::vector<std::string> Out;
  SmallVector<StringRef, 8> Active{Kept};
  expand(TU, Text, Loc, Active, Expanded, Out);
  return Out;
}

} // namespace clang::tidy::cuda
