//===--- Git.cpp - Asks git what changed ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/review/Git.h"
#include "driver/config/Options.h"
#include "support/MemoryFile.h"
#include "llvm/Support/Program.h"

namespace clang::tidy::cuda::driver {
/// The output of a git command, or its complaint.
static Expected<std::string> git(StringRef Root, ArrayRef<StringRef> Words) {
  llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName("git");
  if (!Program)
    return llvm::createStringError("git is not on the PATH");
  const MemoryFile Output, Complaints;
  const std::string Out = Output.path(), Err = Complaints.path();
  SmallVector<StringRef> Arguments = {*Program, "--no-optional-locks", "-C",
                                      Root};
  llvm::append_range(Arguments, Words);
  std::string Why;
  if (llvm::sys::ExecuteAndWait(*Program, Arguments, std::nullopt,
                                {StringRef(), StringRef(Out), StringRef(Err)},
                                0, 0, &Why) == 0)
    return readFile(Out);
  Why += llvm::expectedToOptional(readFile(Err)).value_or("");
  return llvm::createStringError("git " + Words.front() +
                                 " failed: " + StringRef(Why).trim());
}

Expected<std::string> baseOf(StringRef Revision, StringRef Root) {
  for (StringRef Range : {"...HEAD", "..HEAD", "...", ".."})
    Revision.consume_back(Range);
  if (Revision.contains(".."))
    return llvm::createStringError(
        "it takes one revision, and compares it with the working tree");
  Expected<std::string> Commit =
      git(Root, {"rev-parse", "--verify", "--end-of-options",
                 (Revision + "^{commit}").str()});
  if (!Commit && Revision == "HEAD" &&
      !llvm::errorToBool(git(Root, {"symbolic-ref", "HEAD"}).takeError())) {
    llvm::consumeError(Commit.takeError());
    Commit = git(Root, {"hash-object", "-t", "tree", "/dev/null"});
    if (Commit)
      return StringRef(*Commit).trim().str();
  }
  if (!Commit)
    return llvm::createStringError(
        "cannot find the commit; a shallow clone may need to fetch it (" +
        toString(Commit.takeError()) + ")");
  StringRef Hash = StringRef(*Commit).trim();
  if (auto Base =
          llvm::expectedToOptional(git(Root, {"merge-base", Hash, "HEAD"})))
    return StringRef(*Base).trim().str();
  say("note") << "no commit is shared with '" << Revision
              << "', as in a shallow clone; comparing with it directly\n";
  return Hash.str();
}

std::optional<std::string> textIn(StringRef Base, StringRef Root,
                                  StringRef Path, StringRef Submodule) {
  if (Submodule.empty())
    return llvm::expectedToOptional(
        git(Root, {"cat-file", "blob", (Base + ":" + Path).str()}));
  const auto Commit = llvm::expectedToOptional(
      git(Root, {"rev-parse", (Base + ":" + Submodule).str()}));
  return Commit ? textIn(StringRef(*Commit).trim(),
                         (Root + "/" + Submodule).str(), Path)
                : std::nullopt;
}

Expected<Diff> changesSince(StringRef Base, StringRef Root) {
  // The flags overrule whatever the user has configured.
  Expected<std::string> Patch =
      git(Root, {"diff", "--unified=0", "--find-renames", "--no-color",
                 "--no-ext-diff", "--no-textconv", "--ignore-cr-at-eol",
                 "--submodule=short", "--ignore-submodules=untracked",
                 "--src-prefix=a/", "--dst-prefix=b/", Base, "--"});
  if (!Patch)
    return Patch.takeError();
  Expected<Diff> Tracked = parseDiff(*Patch);
  if (!Tracked)
    return Tracked.takeError();
  Expected<std::string> Untracked =
      git(Root, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Untracked)
    return Untracked.takeError();

  Diff Changes;
  for (auto &[Path, Change] : *Tracked)
    if (FileChange &Slot = Changes[realPath(Root + "/" + Path)]; !Slot.IsWhole)
      Slot = std::move(Change);
  for (StringRef Path : llvm::split(*Untracked, '\0'))
    // A new link, say to a folder, does not change what it points at.
    if (std::string Full = (Root + "/" + Path.rtrim('/')).str(); !Path.empty())
      Changes[Full] = {.IsWhole = true};
  return Changes;
}

} // namespace clang::tidy::cuda::driver
