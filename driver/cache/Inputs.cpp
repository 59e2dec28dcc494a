//===--- Inputs.cpp - What an analysis read from disk ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/cache/Inputs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include <ctime>
#include <sys/stat.h>

namespace clang::tidy::cuda::driver {
uint64_t stampOf(const std::string &Path, bool *Settled) {
  // LLVM's file status lacks the change time, which no program can set.
  struct stat Status;
  if (::stat(Path.c_str(), &Status) != 0)
    return 0;
  // The coarsest clock of a file system ticks every two seconds.
  if (Settled)
    *Settled = Status.st_ctim.tv_sec + 2 < std::time(nullptr);
  const int64_t Parts[] = {static_cast<int64_t>(Status.st_ino),
                           Status.st_size,
                           Status.st_mtim.tv_sec,
                           Status.st_mtim.tv_nsec,
                           Status.st_ctim.tv_sec,
                           Status.st_ctim.tv_nsec};
  return llvm::xxh3_64bits(
             StringRef(reinterpret_cast<const char *>(Parts), sizeof(Parts))) |
         1;
}

static void unite(Strings &Into, const Strings &From) {
  llvm::append_range(Into, From);
  llvm::sort(Into);
  Into.erase(llvm::unique(Into), Into.end());
}

void Inputs::merge(const Inputs &Other) {
  // A file that was seen in two states stays in twice, and so never matches.
  llvm::StringMap<uint64_t> Known;
  for (const InputFile &File : Files)
    Known[File.Path] = File.Hash;
  for (const InputFile &File : Other.Files)
    if (Known.lookup(File.Path) != File.Hash)
      Files.push_back(File);

  llvm::StringMap<size_t> Index;
  for (auto [I, Folder] : llvm::enumerate(Folders))
    Index[Folder.Path] = I;
  for (const InputFolder &Folder : Other.Folders) {
    auto Found = Index.find(Folder.Path);
    if (Found == Index.end()) {
      Folders.push_back(Folder);
      continue;
    }
    InputFolder &Own = Folders[Found->second];
    if (Own.Stamp != Folder.Stamp)
      Own.Stamp = 0;
    unite(Own.Absent, Folder.Absent);
    unite(Own.Present, Folder.Present);
    if (!Own.Listing)
      Own.Listing = Folder.Listing;
  }
}

uint64_t InputChecker::stamp(const std::string &Path) {
  auto [Entry, IsNew] = Stamps.try_emplace(Path);
  if (IsNew)
    Entry->second = stampOf(Path);
  return Entry->second;
}

uint64_t InputChecker::hash(const std::string &Path) {
  auto [Entry, IsNew] = Hashes.try_emplace(Path);
  if (IsNew)
    if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
      Entry->second = llvm::xxh3_64bits((*Buffer)->getBuffer());
  return Entry->second;
}

bool InputChecker::unchanged(const Inputs &Recorded, const Overlay &Unsaved) {
  std::lock_guard Guard(Lock);
  auto FileUnchanged = [&](const InputFile &File) {
    if (const UnsavedFile *Other = Unsaved.find(File.Path))
      return llvm::xxh3_64bits(Other->Text) == File.Hash;
    return (File.Stamp && stamp(File.Path) == File.Stamp) ||
           hash(File.Path) == File.Hash;
  };
  auto FolderUnchanged = [&](const InputFolder &Folder) {
    auto Exists = [&](const std::string &Name) {
      return stamp(Folder.Path + "/" + Name) != 0;
    };
    auto IsUnsaved = [&](const std::string &Name) {
      return Unsaved.find(Folder.Path + "/" + Name);
    };
    if (Unsaved.addsFiles() && llvm::any_of(Folder.Absent, IsUnsaved))
      return false;
    return (Folder.Stamp && stamp(Folder.Path) == Folder.Stamp) ||
           (llvm::none_of(Folder.Absent, Exists) &&
            llvm::all_of(Folder.Present, Exists) &&
            (!Folder.Listing || *Folder.Listing == listDirectory(Folder.Path)));
  };
  return llvm::all_of(Recorded.Files, FileUnchanged) &&
         llvm::all_of(Recorded.Folders, FolderUnchanged);
}

} // namespace clang::tidy::cuda::driver
