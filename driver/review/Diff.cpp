//===--- Diff.cpp - Reads git's patches -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Diff.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::driver {
bool FileChange::touches(unsigned First, unsigned Last) const {
  auto Next = llvm::lower_bound(Lines, First);
  return IsWhole || (Next != Lines.end() && *Next <= Last);
}

std::optional<unsigned> FileChange::lineNow(unsigned Old) const {
  const auto Next = llvm::lower_bound(Removed, Old);
  if (Next != Removed.end() && *Next == Old)
    return std::nullopt;
  const unsigned Kept = Old - (Next - Removed.begin());
  const auto After = llvm::partition_point(Added, [&](const unsigned &Line) {
    return Line - (&Line - Added.data()) <= Kept;
  });
  return Kept + (After - Added.begin());
}

/// Git writes a name with odd characters as a C string.
static std::string unquote(StringRef Name) {
  if (!Name.consume_front("\"") || !Name.consume_back("\""))
    return Name.str();
  std::string Plain;
  for (; !Name.empty(); Name = Name.substr(1)) {
    unsigned Byte = 0;
    if (Name.size() == 1 || !Name.consume_front("\\")) {
      Plain += Name.front();
    } else if (!Name.take_front(3).getAsInteger(8, Byte)) {
      Plain += static_cast<char>(Byte);
      Name = Name.substr(2);
    } else {
      size_t Known = StringRef("abtnvfr").find(Name.front());
      Plain +=
          Known == StringRef::npos ? Name.front() : "\a\b\t\n\v\f\r"[Known];
    }
  }
  return Plain;
}

/// Reads `12` or `12,3`, and returns whether it could.
static bool consumeRange(StringRef &Text, unsigned &Start, unsigned &Count) {
  Count = 1;
  return !Text.consumeInteger(10, Start) &&
         (!Text.consume_front(",") || !Text.consumeInteger(10, Count)) &&
         Start < (1U << 30) && Count < (1U << 30);
}

namespace {

class DiffParser {
public:
  explicit DiffParser(StringRef Patch) : Rest(Patch) {}

  Expected<Diff> parse() {
    while (!Rest.empty())
      if (!readHeader(nextLine()))
        return llvm::createStringError(
            "line " + Twine(Number) +
            " of git's diff is malformed or cut short");
    finishFile();
    for (auto &[Path, Change] : Files) {
      llvm::sort(Change.Added);
      llvm::sort(Change.Removed);
      llvm::sort(Change.Lines);
      Change.Lines.erase(llvm::unique(Change.Lines), Change.Lines.end());
    }
    return std::move(Files);
  }

private:
  StringRef nextLine() {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    ++Number;
    return Line;
  }

  void finishFile() {
    // A file that changes its type is deleted and then added.
    if (Name)
      Files[*Name] = std::exchange(Current, {});
  }

  bool readHeader(StringRef Line) {
    if (Line.consume_front("diff --git ")) {
      finishFile();
      // The two names may hold spaces. They are equal, or a later line corrects
      // us.
      Name =
          StringRef(unquote(Line.substr(Line.size() / 2 + 1))).substr(2).str();
      Current.OldPath = *Name;
    } else if (!Name) {
      return Line.empty();
    } else if (Line == "--- /dev/null") {
      Current.OldPath.clear();
    } else if (Line.consume_front("rename from ")) {
      Current.OldPath = unquote(Line);
      Files.try_emplace(Current.OldPath,
                        FileChange{.IsGone = true, .OldPath = Current.OldPath});
    } else if (Line.consume_front("rename to ") ||
               Line.consume_front("copy to ")) {
      Name = unquote(Line);
    } else if (Line.starts_with("deleted file mode ")) {
      Current.IsGone = true;
    } else if (Line.starts_with("Binary files ") ||
               ((Line.starts_with("index ") ||
                 Line.starts_with("new file mode ")) &&
                (Line.ends_with(" 160000") || Line.ends_with(" 120000")))) {
      // Submodules and links have no lines of their own either.
      Current.IsWhole = true;
    } else if (Line.consume_front("@@ -")) {
      return readHunk(Line);
    }
    return true;
  }

  bool readHunk(StringRef Header) {
    unsigned OldStart = 0, OldLeft = 0, At = 0, NewLeft = 0;
    if (!consumeRange(Header, OldStart, OldLeft) ||
        !Header.consume_front(" +") || !consumeRange(Header, At, NewLeft) ||
        !Header.starts_with(" @@"))
      return false;
    // An empty range names the line before it.
    At += NewLeft == 0;
    bool OnlyRemoved = false;
    auto NoteRemoval = [&] {
      if (std::exchange(OnlyRemoved, false))
        llvm::append_values(Current.Lines, std::max(At, 2U) - 1, At);
    };
    while (OldLeft || NewLeft) {
      if (Rest.empty())
        return false;
      StringRef Line = nextLine();
      char Kind = Line.empty() ? ' ' : Line.front();
      if (Kind == '-' && OldLeft) {
        --OldLeft;
        Current.Removed.push_back(OldStart++);
        OnlyRemoved = true;
      } else if (Kind == '+' && NewLeft) {
        --NewLeft;
        OnlyRemoved = false;
        // This line is all that tells of edits inside a submodule.
        Current.IsWhole |= Line.starts_with("+Subproject commit ");
        Current.Added.push_back(At);
        Current.Lines.push_back(At++);
      } else if (Kind == ' ' && OldLeft && NewLeft) {
        NoteRemoval();
        --OldLeft;
        --NewLeft;
        ++OldStart;
        ++At;
      } else if (Kind != '\\') {
        return false;
      }
    }
    NoteRemoval();
    return true;
  }

  StringRef Rest;
  unsigned Number = 0;
  std::optional<std::string> Name;
  FileChange Current;
  Diff Files;
};

} // namespace

Expected<Diff> parseDiff(StringRef Patch) { return DiffParser(Patch).parse(); }

} // namespace clang::tidy::cuda::driver
