//===--- Baseline.cpp - Findings accepted for now -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Baseline.h"
#include "driver/project/SourceTree.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {
namespace json = llvm::json;

constexpr llvm::StringLiteral Heading = "# cuda-tidy baseline, format ";
constexpr unsigned FormatVersion = 1;
/// Far above what we write. It also bounds the JSON parser's recursion.
constexpr size_t MaxLine = 8192;

static std::optional<Identity> parseEntry(StringRef Line) {
  if (Line.size() > MaxLine || Line.count('[') + Line.count('{') > MaxLine / 16)
    return std::nullopt;
  auto Fields = llvm::expectedToOptional(json::parse<Strings>(Line));
  if (!Fields || Fields->size() != 4)
    return std::nullopt;
  return Identity{(*Fields)[0], (*Fields)[1], (*Fields)[2], (*Fields)[3]};
}

Expected<Baseline> Baseline::parse(StringRef Text) {
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return llvm::createStringError("it is encoded as UTF-16; save it as UTF-8");
  Baseline Parsed;
  bool HasHeading = false;
  unsigned Number = 0;
  // Sorting or joining baselines moves and repeats the heading.
  for (StringRef Line : llvm::split(Text, '\n')) {
    auto Complain = [&](const Twine &Why) {
      return llvm::createStringError("line " + Twine(Number) + ": " + Why);
    };
    ++Number;
    Line.consume_front("\xEF\xBB\xBF");
    Line = Line.trim();
    if (Line.consume_front(Heading)) {
      unsigned Version = 0;
      if (Line.getAsInteger(10, Version))
        return Complain("expected the format's number, and then LF or CRLF");
      if (Version > FormatVersion)
        return Complain("format " + Twine(Version) +
                        " needs a later cuda-tidy");
      HasHeading = true;
    } else if (Line.starts_with("<<<<<<<") || Line.starts_with("=======") ||
               Line.starts_with(">>>>>>>")) {
      return Complain(
          "a merge conflict; keep both sides and remove the markers");
    } else if (!Line.empty() && !Line.starts_with("#")) {
      std::optional<Identity> Entry = parseEntry(Line);
      if (!Entry)
        return Complain(
            R"(expected a baseline's ["file", "check", "code", "context"])");
      Parsed.Entries.insert(std::move(*Entry));
    }
  }
  if (!HasHeading && !Text.trim().empty())
    return llvm::createStringError("it is not a baseline: the line '" +
                                   Heading + Twine(FormatVersion) +
                                   "' is missing");
  return Parsed;
}

Expected<Baseline> Baseline::load(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<Baseline> Parsed = parse(*Text);
  if (!Parsed)
    return llvm::createFileError(Path, Parsed.takeError());
  return Parsed;
}

std::string Baseline::print() const {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << Heading << FormatVersion << "\n";
  for (const auto &[Path, Check, Code, Context] : Entries)
    OS << json::Array{Path, Check, Code, Context} << "\n";
  return Text;
}

std::string baselineRoot(StringRef Path) {
  std::string Folder =
      realPath(llvm::sys::path::parent_path(absolutePath(Path)));
  for (const std::string &Start : {Folder, realPath(".")})
    if (std::string Root = checkoutRoot(Start); !Root.empty())
      return Root;
  return Folder;
}

static Identity loosely(const Identity &Exact) {
  return {Exact.Path, Exact.Check, withoutSpace(Exact.Code)};
}

BaselineMatcher::BaselineMatcher(const Baseline &Known) {
  for (const Identity &Entry : Known.Entries)
    Unclaimed[loosely(Entry)].insert(Entry.Context);
}

size_t BaselineMatcher::removeKnown(std::vector<Finding> &Findings,
                                    Identifier &Names) {
  std::vector<Identity> Identities;
  for (const Finding &F : Findings)
    Identities.push_back(Names.identify(F));
  // Among equal lines, those with their old neighbours have the first claim.
  for (bool Exactly : {true, false})
    for (const Identity &Own : Identities) {
      auto Found = Unclaimed.find(loosely(Own));
      if (Found == Unclaimed.end() || Hidden.contains(Own))
        continue;
      std::set<std::string> &Left = Found->second;
      if (auto Entry = Exactly ? Left.find(Own.Context) : Left.begin();
          Entry != Left.end()) {
        Left.erase(Entry);
        Hidden.insert(Own);
      }
    }
  std::vector<Finding> New;
  for (auto [F, Own] : llvm::zip(Findings, Identities))
    if (F.Level == Severity::Error || !Hidden.contains(Own))
      New.push_back(std::move(F));
  Findings.swap(New);
  return Identities.size() - Findings.size();
}

} // namespace clang::tidy::cuda::driver
