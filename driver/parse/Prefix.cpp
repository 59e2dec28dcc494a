//===--- Prefix.cpp - Precompiled include prefixes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/Prefix.h"
#include "driver/parse/LeanParse.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {
namespace path = llvm::sys::path;

/// The file, in a folder that does not exist, that holds a link's directives.
static std::string copyName(unsigned Link) {
  return "/cuda-tidy-preamble/" + std::to_string(Link);
}

static bool concerns(const Repair &R, const Inputs &Used) {
  return llvm::any_of(Used.Files, [&](const InputFile &File) {
    return path::filename(File.Path) == path::filename(R.File) &&
           realPath(File.Path) == R.File;
  });
}

namespace {

class SearchWatcher : public PPCallbacks {
public:
  explicit SearchWatcher(std::set<std::string> &Searched)
      : Searched(Searched) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    note(Name);
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    note(Name);
  }

private:
  void note(StringRef Name) {
    if (!path::is_absolute(Name))
      Searched.insert(Name.split('/').first.str());
  }

  std::set<std::string> &Searched;
};

/// Notices what no precompiled header can keep: a pragma's stack that is still
/// open at its end, and the name of the file that it is for.
class StateWatcher : public PPCallbacks {
public:
  struct Losses {
    int OpenPushes = 0;
    bool NamesMainFile = false;
  };
  StateWatcher(const SourceManager &SM, bool IsPrelude, Losses &Seen)
      : SM(SM), IsPrelude(IsPrelude), Seen(Seen) {}

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    // The prelude leaves pushes open that nothing pops.
    if (IsPrelude && SM.isInSystemHeader(Loc))
      return;
    const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
    const StringRef Pragma = SM.getBufferData(File).substr(Offset).take_until(
        [](char C) { return C == ')' || C == '\n'; });
    Seen.OpenPushes +=
        (Pragma.contains("push_macro") || Pragma.contains("visibility push")) -
        (Pragma.contains("pop_macro") || Pragma.contains("visibility pop"));
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    Seen.NamesMainFile |= Name.getIdentifierInfo()->isStr("__BASE_FILE__");
  }

private:
  const SourceManager &SM;
  bool IsPrelude;
  Losses &Seen;
};

class Writer : public PCHGenerator {
public:
  // Without time stamps a header that was only touched is still recognised.
  Writer(CompilerInstance &Compiler, const Compile &Command,
         std::shared_ptr<PCHBuffer> Buffer, std::vector<uint64_t> &UserDecls)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::move(Buffer), Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Command(Command), UserDecls(UserDecls) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return isBodyIrrelevant(*D, Command);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Parsed = parsedUserDecls(Context);
    PCHGenerator::HandleTranslationUnit(Context);
    if (hasEmittedPCH())
      for (const Decl *D : Parsed)
        UserDecls.push_back(getWriter().getDeclID(D).getRawValue());
  }

private:
  const Compile &Command;
  std::vector<uint64_t> &UserDecls;
};

/// Adds to the last link of a prefix.
class PrecompileAction : public Action {
public:
  PrecompileAction(const Session &S, Prefix &Built)
      : Action(S, Built.Said), Built(Built) {}

  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();
  StateWatcher::Losses Lost;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    S.Context.setSourceManager(&Compiler.getSourceManager());
    S.Context.setASTContext(&Compiler.getASTContext());
    return std::make_unique<Writer>(Compiler, S.Command, Buffer,
                                    Built.Chain.back().UserDecls);
  }

  void prepare(Preprocessor &PP) override {
    PP.addPPCallbacks(std::make_unique<SearchWatcher>(Built.Searched));
    PP.addPPCallbacks(std::make_unique<StateWatcher>(PP.getSourceManager(),
                                                     !Built.length(), Lost));
    Built.resume(PP);
  }
  void EndSourceFileAction() override {
    Built.Counter = getCompilerInstance().getPreprocessor().getCounterValue();
  }

  Prefix &Built;
};

class PrefixFinder {
public:
  PrefixFinder(const Session &S, const Side &Settings, const Cache &Store,
               const Preamble &Pieces)
      : S(S), Settings(Settings), Store(Store), Pieces(Pieces),
        SettingsKey(settingsKey()) {}

  Prefix obtain(ArrayRef<unsigned> Lengths) {
    Prefix Best;
    unsigned Limit = Pieces.size() + 1;
    for (unsigned Length = Limit; Length-- > 0 && Best.Chain.empty();) {
      if (std::optional<Prefix> Found = find(Length).Found;
          Found && Found->IsBroken)
        Limit = Length;
      else if (Found)
        Best = std::move(*Found);
    }
    S.Files->Applied.insert(Best.Applied.begin(), Best.Applied.end());
    for (unsigned Length : Lengths) {
      if (Length >= Limit || (!Best.Chain.empty() && Length <= Best.length()) ||
          !Store.prepare())
        continue;
      std::optional<Prefix> Next;
      Store.exclusively(sharedKey(Length), [&] {
        Slot Place = find(Length);
        Next = Place.Found ? std::move(Place.Found)
                           : build(Best, Length, Place.Key);
      });
      if (!Next || Next->IsBroken)
        break;
      Best = std::move(*Next);
      S.Files->Applied.insert(Best.Applied.begin(), Best.Applied.end());
    }
    // A header that appears in one of the other folders would be found first.
    Inputs Unshadowed;
    for (const std::string &Directory : S.Command.IncludeDirs)
      if (!llvm::is_contained(Best.RelevantDirs, Directory))
        Unshadowed.Folders.push_back(
            {Directory,
             listed(Directory).Stamp,
             {Best.Searched.begin(), Best.Searched.end()}});
    Best.Used.merge(Unshadowed);
    return Best;
  }

private:
  struct Slot {
    std::string Key;
    std::optional<Prefix> Found;
  };

  /// All that decides how a prefix parses, but for the user's `-I` folders.
  std::string settingsKey() const {
    Strings Shared;
    ArrayRef<std::string> All = Settings.Arguments;
    for (size_t I = 0; I < All.size(); ++I) {
      StringRef Flag = All[I];
      if (Flag == "-main-file-name" ||
          (Flag == "-I" &&
           llvm::is_contained(S.Command.IncludeDirs, All[I + 1])))
        ++I;
      else if (Flag != S.Command.File && !Flag.starts_with("-cuid=") &&
               !Flag.contains("-compilation-dir="))
        Shared.push_back(All[I]);
    }
    const CompilerInvocation &I = *Settings.Invocation;
    auto IsRelative = [](StringRef Path) {
      return path::is_relative(Path) && Path != "cuda_tidy_prelude.h";
    };
    if (llvm::any_of(I.getPreprocessorOpts().Includes, IsRelative) ||
        llvm::any_of(I.getPreprocessorOpts().MacroIncludes, IsRelative) ||
        llvm::any_of(I.getHeaderSearchOpts().UserEntries,
                     [&](const auto &Entry) { return IsRelative(Entry.Path); }))
      Shared.push_back(S.Command.Directory);
    // The compiler's warnings are kept as the configuration filtered them.
    const ClangTidyOptions &Config = S.Context.getOptions();
    return Store.key(Shared, Config.Checks, Config.WarningsAsErrors,
                     Config.HeaderFilterRegex, Config.ExcludeHeaderFilterRegex);
  }

  std::string sharedKey(unsigned Length) const {
    return Store.key(SettingsKey,
                     joinPieces(ArrayRef(Pieces).take_front(Length)));
  }

  const InputFolder &listed(const std::string &Directory) {
    auto [Entry, IsNew] = Listings.try_emplace(Directory);
    if (IsNew) {
      bool Settled = false;
      uint64_t Stamp = stampOf(Directory, &Settled);
      Entry->second = {
          Directory, Settled ? Stamp : 0, {}, {}, listDirectory(Directory)};
    }
    return Entry->second;
  }

  Strings relevantDirs(const std::set<std::string> &Searched) {
    Strings Relevant;
    for (const std::string &Directory : S.Command.IncludeDirs)
      if (Searched.contains("..") || Searched.contains(".") ||
          llvm::any_of(*listed(Directory).Listing, [&](StringRef Entry) {
            return Searched.contains(path::filename(Entry).str());
          }))
        Relevant.push_back(Directory);
    return Relevant;
  }

  bool isUsable(const Prefix &P) {
    Inputs Headers;
    for (const Prefix::Link &Link : P.Chain)
      Headers.Files.push_back(Link.Pch);
    // The file may have shown that one of these headers needs another repair.
    auto IsMissing = [&](const Repair &R) {
      return !P.Applied.contains(R) && concerns(R, P.Used);
    };
    return Checker.unchanged(P.Used, S.Files->Unsaved) &&
           (P.IsBroken || InputChecker().unchanged(Headers)) &&
           llvm::none_of(S.Files->Applied, IsMissing);
  }

  /// The first command to build a prefix takes the shared slot. A command
  /// whose folders give other headers has a slot of its own.
  Slot find(unsigned Length) {
    Slot Place{sharedKey(Length)};
    for (bool IsShared : {true, false}) {
      Place.Found = Store.load<Prefix>(Place.Key);
      if (!Place.Found)
        break;
      Strings Relevant = relevantDirs(Place.Found->Searched);
      if (Relevant == Place.Found->RelevantDirs)
        break;
      Place.Found.reset();
      if (IsShared)
        Place.Key = Store.key(Place.Key, Relevant);
    }
    if (Place.Found && !isUsable(*Place.Found))
      Place.Found.reset();
    return Place;
  }

  std::optional<Prefix> build(const Prefix &Base, unsigned Length,
                              const std::string &Key) {
    std::string Name = copyName(Base.Chain.size());
    std::string Text = joinPieces(
        ArrayRef(Pieces).take_front(Length).drop_front(Base.length()));
    Inputs Earlier = S.Files->takeInputs();
    Prefix Built;
    std::shared_ptr<PCHBuffer> Buffer;
    for (unsigned Round = 0; Round < MaxRepairRounds; ++Round) {
      auto Invocation =
          std::make_shared<CompilerInvocation>(*Settings.Invocation);
      FrontendInputFile &Input = Invocation->getFrontendOpts().Inputs.front();
      Input = FrontendInputFile(Name, Input.getKind());
      Invocation->getLangOpts().CompilingPCH = true;
      Invocation->getPreprocessorOpts().WriteCommentListToPCH = false;
      Invocation->getPreprocessorOpts().addRemappedFile(
          Name, llvm::MemoryBuffer::getMemBufferCopy(Text, Name).release());
      Built = Base;
      Built.Chain.push_back({{}, Length});
      PrecompileAction Precompile(S, Built);
      Buffer = Precompile.Buffer;
      Precompile.run(std::move(Invocation), Base.pch());
      Built.Applied = S.Files->Applied;
      Built.IsBroken =
          Precompile.Lost.OpenPushes || Precompile.Lost.NamesMainFile;
      if (!Built.Said.repair(*S.Files))
        break;
    }
    Built.Used.merge(S.Files->takeInputs());
    S.Files->restoreInputs(Earlier);
    Built.RelevantDirs = relevantDirs(Built.Searched);
    std::erase_if(Built.Applied,
                  [&](const Repair &R) { return !concerns(R, Built.Used); });

    // Warnings about the directives themselves need the file's own NOLINTs.
    Built.IsBroken |= !Buffer->IsComplete || Built.Said.hasErrors() ||
                      llvm::any_of(Built.Said.Findings, [&](const Finding &F) {
                        return F.Main.File == Name;
                      });
    if (!Built.IsBroken) {
      // Later links refer to this one by name, so no name is used twice.
      StringRef Bytes(Buffer->Data.data(), Buffer->Data.size());
      uint64_t Hash = llvm::xxh3_64bits(Bytes);
      std::string PchKey = Store.key(Key, Hash) + ".pch";
      if (!Store.store(PchKey, Bytes))
        return std::nullopt;
      Built.Chain.back().Pch = {Store.pathOf(PchKey), Hash,
                                stampOf(Store.pathOf(PchKey))};
    }
    Store.store(Key, serialise(Built));
    return Built;
  }

  const Session &S;
  const Side &Settings;
  const Cache &Store;
  const Preamble &Pieces;
  std::string SettingsKey;
  InputChecker Checker;
  std::map<std::string, InputFolder> Listings;
};

} // namespace

Prefix obtainPrefix(const Session &S, const Side &Settings, const Cache &Store,
                    const Preamble &Pieces, ArrayRef<unsigned> Lengths) {
  return PrefixFinder(S, Settings, Store, Pieces).obtain(Lengths);
}

std::vector<Decl *> Prefix::loadUserDecls(CompilerInstance &Compiler) const {
  std::vector<Decl *> Loaded;
  for (const Link &L : Chain) {
    ASTReader &Reader = *Compiler.getASTReader();
    serialization::ModuleFile &File =
        *Reader.getModuleManager().lookupByFileName(L.Pch.Path);
    for (uint64_t ID : L.UserDecls)
      Loaded.push_back(
          Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, ID)));
  }
  return Loaded;
}

void Prefix::relocate(Finding &F, const Preamble &Pieces,
                      StringRef File) const {
  auto Move = [&](std::string &Path, unsigned &Offset) {
    for (unsigned I = 0; I < Chain.size(); ++I)
      if (Path == copyName(I)) {
        Path = File;
        Offset = offsetInFile(
            ArrayRef(Pieces).drop_front(I ? Chain[I - 1].Length : 0), Offset);
      }
  };
  auto MoveAll = [&](Message &M) {
    Move(M.File, M.Offset);
    for (Range &R : M.Ranges)
      Move(R.File, R.Offset);
    for (Edit &E : M.Fix)
      Move(E.Where.File, E.Where.Offset);
  };
  llvm::for_each(F.messages(), MoveAll);
}

} // namespace clang::tidy::cuda::driver
