//===--- Prefix.h - Precompiled include prefixes ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_PREFIX_H
#define CUDA_TIDY_DRIVER_PARSE_PREFIX_H

#include "driver/cache/Cache.h"
#include "driver/parse/Frontend.h"
#include "driver/parse/Preamble.h"

namespace clang::tidy::cuda::driver {
/// The prelude and the first pieces of a preamble, as a chain of precompiled
/// headers, with all that parsing them would have produced.
struct Prefix {
  struct Link {
    InputFile Pch;
    unsigned Length = 0;             ///< The pieces up to its end.
    std::vector<uint64_t> UserDecls; ///< IDs within this header.
    CUDA_TIDY_FIELDS(Pch, Length, UserDecls)
  };

  std::vector<Link> Chain;
  /// It does not compile, or leaves state that a precompiled header would lose.
  /// Remembering that saves trying again.
  bool IsBroken = false;
  Inputs Used;
  Outcome Said;
  Repairs Applied;
  /// The first components of the names that were searched for, and the user's
  /// folders that hold any. Other `-I` folders make no difference.
  std::set<std::string> Searched;
  Strings RelevantDirs;
  /// The next value of `__COUNTER__`.
  unsigned Counter = 0;
  CUDA_TIDY_FIELDS(Chain, IsBroken, Used, Said, Applied, Searched, RelevantDirs,
                   Counter)

  unsigned length() const { return Chain.empty() ? 0 : Chain.back().Length; }
  StringRef pch() const {
    return Chain.empty() ? StringRef() : Chain.back().Pch.Path;
  }

  /// Gives \p PP the state that loading the headers does not.
  void resume(Preprocessor &PP) const { PP.setCounterValue(Counter); }
  /// The top-level declarations of the user's headers. \p Compiler has loaded
  /// this prefix.
  std::vector<Decl *> loadUserDecls(CompilerInstance &Compiler) const;

  /// Moves the places in \p F that lie in the preamble's copy to \p File.
  void relocate(Finding &F, const Preamble &Pieces, StringRef File) const;
};

/// Finds the longest prefix of \p Pieces in \p Store, and builds on it those of
/// the ascending \p Lengths. The result's chain is empty if there is none. Its
/// repairs are applied to the session's files.
Prefix obtainPrefix(const Session &S, const Side &Settings, const Cache &Store,
                    const Preamble &Pieces, ArrayRef<unsigned> Lengths);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_PREFIX_H
