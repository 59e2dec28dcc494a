//===--- Config.cpp - Which checks run, and how ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/config/Config.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/GlobList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

namespace clang::tidy::cuda::driver {
namespace vfs = llvm::vfs;

namespace {

/// Keeps `cuda-*` on under a config file that was written without it in mind.
class CudaByDefault : public ClangTidyOptionsProvider {
public:
  explicit CudaByDefault(std::unique_ptr<ClangTidyOptionsProvider> Base)
      : Base(std::move(Base)) {}

  const ClangTidyGlobalOptions &getGlobalOptions() override {
    return Base->getGlobalOptions();
  }

  std::vector<OptionsSource> getRawOptions(StringRef File) override {
    std::vector<OptionsSource> Sources = Base->getRawOptions(File);
    auto CommandLine = llvm::find_if(Sources, [](const OptionsSource &Source) {
      return StringRef(Source.second).starts_with("command-line");
    });
    auto Files = llvm::make_range(std::next(Sources.begin()), CommandLine);
    // A file that only turns some of ours off means to keep the others.
    std::string Checks = "cuda-*";
    bool Chooses = Files.empty();
    for (const OptionsSource &Source : Files) {
      const std::string Text = Source.first.Checks.value_or("");
      const GlobList Globs(Text);
      for (const auto &Glob : Globs.getItems())
        if (Glob.Text.contains("cuda-") && !Glob.Text.contains("clang-diag")) {
          Chooses |= Glob.IsPositive;
          Checks += ",-" + Glob.Text.str();
        }
    }
    if (!Chooses) {
      ClangTidyOptions Cuda;
      Cuda.Checks = Checks;
      Sources.insert(CommandLine, {Cuda, OptionsSourceTypeDefaultBinary});
    }
    return Sources;
  }

private:
  std::unique_ptr<ClangTidyOptionsProvider> Base;
};

} // namespace

Expected<IntrusiveRefCntPtr<vfs::FileSystem>> openDisk(const Options &O) {
  IntrusiveRefCntPtr<vfs::FileSystem> Disk = vfs::createPhysicalFileSystem();
  if (O.VfsOverlay.empty())
    return Disk;
  Expected<std::string> Text = readFile(O.VfsOverlay);
  if (!Text)
    return Text.takeError();
  Disk = vfs::getVFSFromYAML(llvm::MemoryBuffer::getMemBufferCopy(*Text),
                             nullptr, O.VfsOverlay, nullptr, Disk);
  if (!Disk)
    return llvm::createStringError("'" + O.VfsOverlay +
                                   "' is no virtual file system overlay");
  return Disk;
}

std::unique_ptr<ClangTidyOptionsProvider>
makeConfigProvider(const Options &O,
                   IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  static const ClangTidyOptions Defaults = [] {
    ClangTidyOptions Stock = ClangTidyOptions::getDefaults();
    Stock.Checks = "clang-diagnostic-*,cuda-*";
    Stock.User = llvm::sys::Process::GetEnv("USER");
    return Stock;
  }();
  // The line filter is left out: it is applied to results, cached ones too.
  ClangTidyGlobalOptions Global;
  if (O.Config)
    return std::make_unique<CudaByDefault>(
        std::make_unique<ConfigOptionsProvider>(Global, Defaults, *O.Config,
                                                O.Overrides, Files));
  return std::make_unique<CudaByDefault>(std::make_unique<FileOptionsProvider>(
      Global, Defaults, O.Overrides, Files));
}

std::unique_ptr<ClangTidyContext>
makeContext(const Options &O, IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  auto Context = std::make_unique<ClangTidyContext>(
      makeConfigProvider(O, Files), O.AlphaCheckers, O.ModuleHeaders,
      O.CustomChecks);
  Context->setEnableProfiling(O.Profile);
  Context->setProfileStoragePrefix(O.ProfileFolder);
  return Context;
}

llvm::Error checkConfigFiles(const Options &O, StringRef Directory) {
  if (O.Config && !O.Config->InheritParentConfig.value_or(false))
    return llvm::Error::success();
  for (; !Directory.empty();
       Directory = llvm::sys::path::parent_path(Directory)) {
    std::string Path = absolutePath(".clang-tidy", Directory);
    if (!llvm::sys::fs::is_regular_file(Path))
      continue;
    Expected<std::string> Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (Text->empty())
      continue;
    std::string Why = Path + ": not a clang-tidy configuration";
    auto Parsed = parseConfigurationWithDiags(
        {*Text, Path}, [&](const llvm::SMDiagnostic &D) {
          Why =
              (Path + ":" + Twine(D.getLineNo()) + ": " + D.getMessage()).str();
        });
    if (!Parsed)
      return llvm::createStringError(Why);
    if (!Parsed->InheritParentConfig.value_or(false))
      break;
  }
  return llvm::Error::success();
}

using Sources = std::vector<ClangTidyOptionsProvider::OptionsSource>;

static void explainConfig(const Sources &All, const Strings &Enabled) {
  for (const std::string &Check : Enabled)
    for (const auto &[Config, Origin] : llvm::reverse(All))
      if (Config.Checks && GlobList(*Config.Checks).contains(Check)) {
        llvm::outs() << "'" << Check << "' is enabled in the " << Origin
                     << ".\n";
        break;
      }
}

static int verifyConfig(const Options &O, const Sources &All) {
  ChecksAndOptions Valid =
      getAllChecksAndOptions(O.AlphaCheckers, O.CustomChecks);
  int Status = 0;
  auto Complain = [&](StringRef Origin, StringRef What, StringRef Name) {
    llvm::errs() << Origin << ": warning: " << What << " '" << Name
                 << "' [-verify-config]\n";
    Status = 1;
  };
  for (const auto &[Config, Origin] : All) {
    if (Origin == ClangTidyOptionsProvider::OptionsSourceTypeDefaultBinary)
      continue;
    std::string Checks = Config.Checks.value_or("");
    GlobList Globs(Checks);
    for (const auto &Glob : Globs.getItems())
      if (!Glob.Text.empty() && !Glob.Text.starts_with("clang-diagnostic") &&
          llvm::none_of(Valid.Checks.keys(),
                        [&](StringRef Name) { return Glob.Regex.match(Name); }))
        Complain(Origin,
                 Glob.Text.contains('*') ? "no check matches the glob"
                                         : "unknown check",
                 Glob.Text);
    for (StringRef Key : Config.CheckOptions.keys())
      if (!Valid.Options.contains(Key))
        Complain(Origin, "unknown check option", Key);
  }
  if (!Status)
    llvm::outs() << "No config errors detected.\n";
  return Status;
}

int describeConfig(const Options &O) {
  std::string File = absolutePath(O.Paths.empty() ? "file" : O.Paths.front());
  if (llvm::sys::fs::is_directory(File))
    File += "/file";
  if (llvm::Error Error =
          checkConfigFiles(O, llvm::sys::path::parent_path(File))) {
    say("error") << toString(std::move(Error)) << "\n";
    return 1;
  }
  std::unique_ptr<ClangTidyOptionsProvider> Provider = makeConfigProvider(O);
  ClangTidyOptions Config = Provider->getOptions(File);
  Strings Enabled = getCheckNames(Config, O.AlphaCheckers, O.CustomChecks);
  switch (O.Do) {
  case Options::Action::VerifyConfig:
    return verifyConfig(O, Provider->getRawOptions(File));
  case Options::Action::ExplainConfig:
    explainConfig(Provider->getRawOptions(File), Enabled);
    return 0;
  case Options::Action::DumpConfig:
    Config.CheckOptions =
        getCheckOptions(Config, O.AlphaCheckers, O.CustomChecks);
    Config = ClangTidyOptions::getDefaults().merge(Config, 0);
    filterCheckOptions(Config, Enabled);
    llvm::outs() << configurationAsText(Config) << "\n";
    return 0;
  default:
    if (Enabled.empty() && !O.AllowNoChecks) {
      llvm::errs() << "No checks enabled.\n";
      return 1;
    }
    llvm::outs() << "Enabled checks:\n";
    for (const std::string &Check : Enabled)
      llvm::outs() << "    " << Check << "\n";
    llvm::outs() << "\n";
    return 0;
  }
}

} // namespace clang::tidy::cuda::driver
