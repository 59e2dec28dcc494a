//===--- Identity.cpp - Knowing a finding again ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/Identity.h"
#include "llvm/ADT/StringExtras.h"
#include <unordered_map>

namespace clang::tidy::cuda::driver {
/// Characters of a line, spaces aside, that an identity keeps.
constexpr size_t MaxCode = 160;

std::string withoutSpace(StringRef Code) {
  std::string Dense = Code.str();
  llvm::erase_if(Dense, llvm::isSpace);
  return Dense;
}

static StringRef withoutComment(StringRef Line) {
  StringRef Before = Line.split("//").first;
  return Before.count('"') % 2 ? Line : Before;
}

static std::string abridge(StringRef Line) {
  std::string Code;
  size_t Kept = 0;
  for (char C : withoutComment(Line).trim()) {
    if (!llvm::isSpace(C))
      Code += C;
    else if (Code.back() != ' ')
      Code += ' ';
    if (!llvm::isSpace(C) && ++Kept == MaxCode)
      break;
  }
  return asUtf8(Code);
}

template <class... T> static uint64_t hashOf(const T &...Parts) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ((OS << Parts << '\n'), ...);
  return llvm::xxh3_64bits(Text);
}

const Identifier::File &Identifier::fileOf(const Finding &F) {
  auto [Entry, IsNew] = Files.try_emplace(F.Main.File);
  File &Indexed = Entry->second;
  if (!IsNew)
    return Indexed;
  if (!F.Main.File.empty())
    Indexed.Path = asUtf8(relativePath(F.Main.File, Root));
  const SourceText &Text = Texts[F.Main.File];
  std::vector<std::pair<unsigned, uint64_t>> Filled = {{0, 0}};
  for (unsigned I = 0; I < Text.lineCount(); ++I)
    if (std::string Code = withoutSpace(withoutComment(Text.line(I)));
        !Code.empty())
      Filled.emplace_back(I, hashOf(Code));
  Filled.emplace_back(0, 0);

  std::unordered_map<uint64_t, unsigned> Repeats;
  auto Numbered = [&](uint64_t Hash) { return hashOf(Hash, Repeats[Hash]++); };
  Indexed.Lines.resize(Text.lineCount());
  for (size_t I = 1; I + 1 < Filled.size(); ++I) {
    auto [Number, Hash] = Filled[I];
    Indexed.Lines[Number] = {
        Numbered(Hash),
        Numbered(hashOf(Filled[I - 1].second, Hash, Filled[I + 1].second))};
  }
  return Indexed;
}

static size_t denseColumn(const SourceText &Text, unsigned Offset) {
  return withoutSpace(
             Text.text().slice(Text.lineStart(Text.lineOf(Offset)), Offset))
      .size();
}

Identity Identifier::identify(const Finding &F) {
  const File &In = fileOf(F);
  const SourceText &Text = Texts[F.Main.File];
  unsigned Number = Text.lineOf(F.Main.Offset);
  uint32_t Context =
      hashOf(In.Lines[Number].InContext, denseColumn(Text, F.Main.Offset));
  return {In.Path, F.Check,
          abridge(F.Main.File.empty() ? F.Main.Text : Text.line(Number)),
          llvm::utohexstr(Context, /*LowerCase=*/true, /*Width=*/8)};
}

std::string Identifier::fingerprint(const Finding &F) {
  const File &In = fileOf(F);
  const SourceText &Text = Texts[F.Main.File];
  // As in `FindingSet`, only a stock check says two things about one place.
  uint64_t Hash =
      hashOf(In.Path, F.Check, In.Lines[Text.lineOf(F.Main.Offset)].Alone,
             denseColumn(Text, F.Main.Offset), F.isCuda() ? "" : F.Main.Text);
  return llvm::utohexstr(Hash, /*LowerCase=*/true, /*Width=*/16);
}

} // namespace clang::tidy::cuda::driver
