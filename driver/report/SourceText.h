//===--- SourceText.h - Lines and columns -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_SOURCETEXT_H
#define CUDA_TIDY_DRIVER_REPORT_SOURCETEXT_H

#include "driver/parse/Finding.h"
#include "llvm/ADT/StringMap.h"

namespace clang::tidy::cuda::driver {
/// A place as editors and SARIF count it: from 0, in UTF-16 code units.
struct Position {
  unsigned Line = 0, Column = 0;
  auto operator<=>(const Position &) const = default;
};

struct Span {
  Position Begin, End;
};

/// The text of a file, divided into lines.
class SourceText {
public:
  explicit SourceText(std::string Text);

  StringRef text() const { return Text; }
  unsigned lineCount() const { return Starts.size(); }
  unsigned lineStart(unsigned Line) const { return Starts[Line]; }
  /// Without its line end.
  StringRef line(unsigned Line) const;
  unsigned lineOf(unsigned Offset) const;

  /// A byte that is not UTF-8 counts as one character.
  Position position(unsigned Offset) const;
  Span span(const Range &Bytes) const;

  /// What to underline for \p M: its range if that fits on the line, or else
  /// the word that it points at.
  Span highlight(const Message &M) const;

private:
  std::string Text;
  std::vector<unsigned> Starts;
};

/// Reads each file once. One that cannot be read is empty.
class SourceTexts {
public:
  const SourceText &operator[](StringRef File);

  /// Has \p Text stand for what is on disk.
  void set(StringRef File, std::string Text);

private:
  llvm::StringMap<SourceText> Files;
};

/// \p Bytes as JSON can carry them.
std::string asUtf8(StringRef Bytes);

/// The way from the folder \p Root, a real path, to \p File.
std::string relativePath(StringRef File, StringRef Root);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_SOURCETEXT_H
