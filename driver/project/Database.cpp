//===--- Database.cpp - Finds compile databases ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/project/Database.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::unique_ptr<Database>> Database::load(StringRef Path) {
  auto Loaded = std::make_unique<Database>();
  std::string Why;
  std::string Json = fs::is_regular_file(Path)
                         ? Path.str()
                         : (Path + "/compile_commands.json").str();
  if (!fs::is_regular_file(Json)) {
    Loaded->Fixed = tooling::FixedCompilationDatabase::loadFromFile(
        (Path + "/compile_flags.txt").str(), Why);
    return Loaded->Fixed ? std::move(Loaded) : nullptr;
  }
  Expected<std::string> Text = readFile(Json);
  if (!Text)
    return Text.takeError();
  auto Parsed = tooling::JSONCompilationDatabase::loadFromBuffer(
      *Text, Why, tooling::JSONCommandLineSyntax::Gnu);
  // Clang's reader takes a file that was cut short for a shorter one.
  if (!Parsed || !StringRef(*Text).rtrim().ends_with("]"))
    return llvm::createStringError(
        "'" + Json +
        "' is not a compile database: " + (Parsed ? "it is cut short" : Why));
  for (tooling::CompileCommand &Command : Parsed->getAllCompileCommands()) {
    Command.Directory =
        absolutePath(Command.Directory, absolutePath(path::parent_path(Json)));
    Command.Filename = absolutePath(Command.Filename, Command.Directory);
    Loaded->ByRealPath[realPath(Command.Filename)].push_back(
        Loaded->All.size());
    Loaded->All.push_back(std::move(Command));
  }
  return Loaded;
}

std::vector<tooling::CompileCommand>
Database::commandsFor(StringRef File) const {
  if (Fixed)
    return Fixed->getCompileCommands(File);
  std::vector<tooling::CompileCommand> Found;
  for (size_t Index : ByRealPath.lookup(realPath(File)))
    Found.push_back(All[Index]);
  return Found;
}

Expected<std::vector<const Database *>>
DatabaseFinder::near(StringRef Directory) {
  std::vector<const Database *> Found;
  for (; !Directory.empty(); Directory = path::parent_path(Directory)) {
    auto [Entry, IsNew] = ByDirectory.try_emplace(Directory);
    if (IsNew) {
      Strings Places = {Directory.str()};
      for (const std::string &Below : listDirectory(Directory))
        if (StringRef Name = path::filename(Below);
            (Name.contains_insensitive("build") || Name == "out") &&
            fs::is_directory(Below))
          Places.push_back(Below);
      for (const std::string &Place : Places) {
        auto Loaded = Database::load(Place);
        if (!Loaded)
          return Loaded.takeError();
        if (*Loaded)
          Entry->second.push_back(std::move(*Loaded));
      }
    }
    for (const std::unique_ptr<Database> &Each : Entry->second)
      Found.push_back(Each.get());
    if (!Found.empty() || fs::exists(Directory + "/.git"))
      break;
  }
  return Found;
}

} // namespace clang::tidy::cuda::driver
