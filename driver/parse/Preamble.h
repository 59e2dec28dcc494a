//===--- Preamble.h - The includes at the top of a file ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_PREAMBLE_H
#define CUDA_TIDY_DRIVER_PARSE_PREAMBLE_H

#include "driver/nvcc/Compile.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::tidy::cuda::driver {
/// Directives from the top of a file that end in an `#include` outside any
/// `#if`. Files that begin with the same pieces can share their parse.
struct PreamblePiece {
  /// Where a directive starts, in `Text` and in the file.
  struct Origin {
    unsigned InText, InFile;
  };

  /// The directives alone, worded so that they mean the same in any folder.
  std::string Text;
  std::vector<Origin> Origins;
  unsigned End = 0; ///< Where the rest of the file begins.
};

using Preamble = std::vector<PreamblePiece>;

/// Cuts up the top of \p Text, which is the content of the compiled file.
Preamble splitPreamble(StringRef Text, const Compile &Command,
                       llvm::vfs::FileSystem &Files);

/// The text of \p Pieces, one after another.
std::string joinPieces(ArrayRef<PreamblePiece> Pieces);

/// The offset in the file of what is at \p Offset in the text of \p Pieces.
unsigned offsetInFile(ArrayRef<PreamblePiece> Pieces, unsigned Offset);

/// Picks the prefixes that several files of a run share.
class PrefixPlanner {
public:
  /// Returns a ticket for `sharedLengths`.
  size_t add(const Compile &Command, const Preamble &Pieces);

  /// The ascending numbers of pieces after which this file parts from others.
  std::vector<unsigned> sharedLengths(size_t Ticket) const;

private:
  /// For each file, a hash of its first 0, 1, 2... pieces.
  std::vector<std::vector<uint64_t>> Paths;
  std::map<uint64_t, unsigned> Users;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_PREAMBLE_H
