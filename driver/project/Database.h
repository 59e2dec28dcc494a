//===--- Database.h - Finds compile databases -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PROJECT_DATABASE_H
#define CUDA_TIDY_DRIVER_PROJECT_DATABASE_H

#include "support/Paths.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/StringMap.h"

namespace clang::tidy::cuda::driver {
/// A `compile_commands.json` or a `compile_flags.txt`. Unlike Clang's loader
/// this one leaves commands as they are, since most are not Clang's.
class Database {
public:
  /// Loads \p Path, or the database in the folder \p Path. Null if there is
  /// none.
  static Expected<std::unique_ptr<Database>> load(StringRef Path);

  /// The commands for exactly \p File.
  std::vector<tooling::CompileCommand> commandsFor(StringRef File) const;

  /// All commands, with absolute file names.
  const std::vector<tooling::CompileCommand> &commands() const { return All; }

private:
  std::unique_ptr<tooling::CompilationDatabase> Fixed;
  std::vector<tooling::CompileCommand> All;
  llvm::StringMap<std::vector<size_t>> ByRealPath;
};

/// Loads each database once.
class DatabaseFinder {
public:
  /// The databases in \p Directory or above it, or in a build folder of one of
  /// those, nearest first. The search ends at the top of a git checkout.
  Expected<std::vector<const Database *>> near(StringRef Directory);

private:
  llvm::StringMap<std::vector<std::unique_ptr<Database>>> ByDirectory;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PROJECT_DATABASE_H
