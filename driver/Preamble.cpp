//===--- Preamble.cpp - The includes at the top of a file -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/Preamble.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {
namespace {

/// One directive: its tokens, from the `#` on, as pieces of the file.
using Directive = SmallVector<StringRef, 8>;

std::vector<Directive> leadingDirectives(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Directive> All;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    if (T.isAtStartOfLine()) {
      if (T.isNot(tok::hash))
        break;
      All.emplace_back();
    }
    All.back().emplace_back(Raw.getBufferLocation() - T.getLength(),
                            T.getLength());
  }
  return All;
}

/// Headers that Clang's CUDA prelude has read, and that are guarded.
bool isInPrelude(StringRef Name) {
  return llvm::is_contained({"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                             "device_launch_parameters.h", "driver_types.h",
                             "vector_types.h", "vector_functions.h",
                             "builtin_types.h", "cmath", "cstdlib", "climits",
                             "limits.h", "stdlib.h", "string.h"},
                            Name);
}

/// The `#include` in \p Line as it must read in another folder. Empty if it
/// has no effect, and nothing if it cannot be moved.
std::optional<std::string> relocate(StringRef Line, StringRef Operand,
                                    const Compile &Command,
                                    llvm::vfs::FileSystem &Files) {
  bool Quoted = Operand.consume_front("\"");
  if (!Quoted && !Operand.consume_front("<"))
    return std::nullopt;
  StringRef Name =
      Operand.take_until([](char C) { return C == '"' || C == '>'; });
  auto IsIn = [&](StringRef Directory) {
    auto Status = Files.status(Directory + "/" + Name);
    return Status && !Status->isDirectory();
  };
  StringRef Beside = llvm::sys::path::parent_path(Command.File);
  if (Quoted && IsIn(Beside)) {
    std::string Path = absolutePath(Name, Beside);
    if (StringRef(Path).find_first_of("\"\n") != StringRef::npos)
      return std::nullopt;
    return "#include \"" + Path + "\"";
  }
  if (Command.isCuda() && isInPrelude(Name) && !(Quoted && Name == "cuda.h") &&
      llvm::none_of(Command.IncludeDirs, IsIn))
    return "";
  return Line.str();
}

} // namespace

Preamble splitPreamble(StringRef Text, const Compile &Command,
                       llvm::vfs::FileSystem &Files) {
  Preamble Pieces;
  PreamblePiece Next;
  int Depth = 0;
  bool Includes = false;
  for (const Directive &Tokens : leadingDirectives(Text)) {
    StringRef Line(Tokens.front().begin(),
                   Tokens.back().end() - Tokens.front().begin());
    StringRef Kind = Tokens.size() > 1 ? Tokens[1] : "";
    std::optional<std::string> Moved = Line.str();
    if (Line.contains("__has_include") || Line.contains("__LINE__") ||
        Line.contains("__FILE__"))
      break;
    if (Kind == "include" && Tokens.size() > 2) {
      Moved = relocate(Line, Line.drop_front(Tokens[2].begin() - Line.begin()),
                       Command, Files);
      Includes = true;
    } else if (Kind == "if" || Kind == "ifdef" || Kind == "ifndef") {
      ++Depth;
    } else if (Kind == "endif") {
      --Depth;
    } else if (Kind == "define") {
      // Checks look into macros that hold code, and so need them in the file.
      if (Tokens.size() > 4)
        break;
    } else if (Kind == "pragma" && Tokens.back() == "once") {
      Moved = "";
    } else if (Kind == "pragma"
                   ? Depth == 0
                   : !llvm::is_contained({"else", "elif", "undef", "error"},
                                         Kind)) {
      break;
    }
    if (!Moved || Depth < 0)
      break;
    if (!Moved->empty()) {
      Next.Origins.push_back(
          {unsigned(Next.Text.size()), unsigned(Line.begin() - Text.begin())});
      Next.Text += *Moved + "\n";
    }
    if (Depth == 0 && std::exchange(Includes, false) && !Next.Text.empty()) {
      Next.End = Line.end() - Text.begin();
      Pieces.push_back(std::exchange(Next, {}));
    }
  }
  return Pieces;
}

std::string joinPieces(ArrayRef<PreamblePiece> Pieces) {
  std::string Text;
  for (const PreamblePiece &Piece : Pieces)
    Text += Piece.Text;
  return Text;
}

unsigned offsetInFile(ArrayRef<PreamblePiece> Pieces, unsigned Offset) {
  for (; Pieces.size() > 1 && Offset >= Pieces.front().Text.size();
       Pieces = Pieces.drop_front())
    Offset -= Pieces.front().Text.size();
  if (Pieces.empty())
    return 0;
  for (auto [InText, InFile] : llvm::reverse(Pieces.front().Origins))
    if (InText <= Offset)
      return std::min(InFile + Offset - InText, Pieces.front().End);
  return 0;
}

size_t PrefixPlanner::add(const Compile &Command, const Preamble &Pieces) {
  std::vector<uint64_t> &Path = Paths.emplace_back();
  Path.push_back(llvm::xxh3_64bits(serialise(Command.Arguments)));
  for (const PreamblePiece &Piece : Pieces)
    Path.push_back(llvm::xxh3_64bits(serialise(Path.back(), Piece.Text)));
  for (uint64_t Node : Path)
    ++Users[Node];
  return Paths.size() - 1;
}

std::vector<unsigned> PrefixPlanner::sharedLengths(size_t Ticket) const {
  const std::vector<uint64_t> &Path = Paths[Ticket];
  std::vector<unsigned> Lengths;
  for (unsigned Length = 1; Length < Path.size(); ++Length) {
    unsigned Here = Users.at(Path[Length]);
    if (Here > 1 &&
        (Length + 1 == Path.size() || Users.at(Path[Length + 1]) < Here))
      Lengths.push_back(Length);
  }
  return Lengths;
}

} // namespace clang::tidy::cuda::driver
