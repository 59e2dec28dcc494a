//===--- Compile.cpp - A build's command, for Clang -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/nvcc/Compile.h"
#include "analysis/cuda/Dialect.h"
#include "driver/nvcc/NvccCommand.h"
#include "clang/Options/Options.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace clang::tidy::cuda::driver {
namespace path = llvm::sys::path;

struct Translator::Draft {
  Compile Result;
  std::string Compiler;
  NvccCommand Command; ///< Clang's command lines are brought to this form too.
  std::string CudaPath;
};

Strings Compile::argumentsFor(std::optional<Target> Device) const {
  Strings All = Arguments;
  for (const std::string &Folder : IncludeDirs)
    All.push_back("-I" + Folder);
  // Clang has no language for a CUDA header, and takes it for a source.
  if (isCuda() && isHeaderPath(File))
    All.push_back("-Wno-pragma-once-outside-header");
  if (Device)
    llvm::append_range(All, deviceFlags(*Device));
  else if (isCuda())
    All.push_back("--cuda-host-only");
  return All;
}

/// Drops `ccache`, `env A=B` and the like from the front of a command.
static ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Words) {
  // Whatever stands before nvcc is a launcher.
  for (auto [Index, Word] : llvm::enumerate(Words)) {
    if (path::stem(Word) == "nvcc" && !isCudaPath(Word) &&
        (Index == 0 || !StringRef(Words[Index - 1]).starts_with("-") ||
         Words[Index - 1] == "--"))
      return Words.drop_front(Index);
  }
  while (Words.size() > 1 && !StringRef(Words[1]).starts_with("-") &&
         (llvm::is_contained(
              {"ccache", "sccache", "distcc", "icecc", "buildcache", "env"},
              path::stem(Words[0])) ||
          StringRef(Words[0]).contains('=')))
    Words = Words.drop_front();
  return Words;
}

static bool isClangCudaFlag(StringRef Flag) {
  return Flag == "cuda" || Flag == "-xcuda" || Flag.starts_with("--cuda-") ||
         Flag.starts_with("--offload-") || Flag.starts_with("-nocuda");
}

static bool speaksNvcc(StringRef Compiler, ArrayRef<std::string> Flags,
                       StringRef File) {
  if (path::stem(Compiler).starts_with("nvcc"))
    return true;
  if (Compiler.contains("clang") && Compiler != UnnamedCompiler)
    return false;
  return llvm::none_of(Flags, isClangCudaFlag) &&
         (isCudaPath(File) || llvm::any_of(Flags, isNvccOnlyFlag));
}

static Strings wordsOfVariable(StringRef Name) {
  return splitWords(llvm::sys::Process::GetEnv(Name).value_or(""));
}

void Translator::noteUnknown(const std::string &Flag) {
  if (Unknown.insert(Flag).second)
    NewUnknown.push_back(Flag);
}

/// Clang's `omp.h` is a package of its own, which a GCC build never needed.
static void borrowOpenMP(const std::string &Gcc, Strings &Arguments) {
  if (!Gcc.empty())
    llvm::append_values(Arguments, "-idirafter" + dataPath("include/openmp"),
                        "-D__CUDA_TIDY_OMP_H__=\"" + Gcc + "/include/omp.h\"");
}

const std::string &Translator::gccFor(const std::string &Compiler) {
  auto [Entry, IsNew] = GccInstallations.try_emplace(Compiler);
  if (IsNew)
    Entry->second = findGccInstallation(Compiler);
  return Entry->second;
}

llvm::Error Translator::readNvcc(Draft &D, ArrayRef<std::string> Flags,
                                 bool KeepWarnings) {
  Strings All = wordsOfVariable("NVCC_PREPEND_FLAGS");
  llvm::append_range(All, Flags);
  llvm::append_range(All, wordsOfVariable("NVCC_APPEND_FLAGS"));
  if (llvm::Error Error = parseNvccCommand(All, D.Result.Directory,
                                           *llvm::vfs::getRealFileSystem())
                              .moveInto(D.Command))
    return Error;
  NvccCommand &Command = D.Command;
  for (const std::string &Flag : Command.Unknown)
    noteUnknown(Flag);
  if (!KeepWarnings)
    Command.Warnings.clear();

  if (Command.HostCompiler.empty())
    Command.HostCompiler =
        llvm::sys::Process::GetEnv("NVCC_CCBIN").value_or("g++");
  const std::string &Gcc = gccFor(Command.HostCompiler);

  bool IsC =
      Command.Language == "c" ||
      (Command.Language.empty() && path::extension(D.Result.File) == ".c");
  D.Result.Arguments = {IsC ? "clang" : "clang++", "-D__NVCC__"};
  if (IsC)
    llvm::erase_if(Command.Flags,
                   [](StringRef Flag) { return Flag.starts_with("-std=c++"); });
  if (!Gcc.empty())
    D.Result.Arguments.push_back("--gcc-install-dir=" + Gcc);
  borrowOpenMP(Gcc, D.Result.Arguments);
  // What nvcc and GCC accept, and pragmas and attributes that are theirs alone.
  // A device function may well lack a `return` on the host's side.
  for (const char *Warning : {"c++11-narrowing",
                              "register",
                              "reserved-user-defined-literal",
                              "unknown-attributes",
                              "ignored-attributes",
                              "unknown-pragmas",
                              "ignored-pragmas",
                              "unknown-warning-option",
                              "vla-cxx-extension",
                              "missing-template-arg-list-after-template-kw",
                              "invalid-constexpr",
                              "invalid-specialization",
                              "non-pod-varargs",
                              "cuda-compat",
                              "nvcc-compat",
                              "invalid-source-encoding",
                              "c++17-extensions",
                              "c++20-extensions",
                              "gnu-designator",
                              "c99-designator",
                              "writable-strings",
                              "elaborated-enum-base",
                              "dynamic-exception-spec",
                              "return-type"})
    D.Result.Arguments.push_back(std::string("-Wno-") + Warning);
  llvm::append_values(D.Result.Arguments, "-fgnu-keywords",
                      "-fbracket-depth=2048", "-fconstexpr-steps=33554432");
  return llvm::Error::success();
}

llvm::Error Translator::readClang(Draft &D, ArrayRef<std::string> Flags) {
  SmallVector<const char *> Words;
  for (const std::string &Flag : Flags)
    Words.push_back(Flag.c_str());
  llvm::BumpPtrAllocator Arena;
  llvm::cl::ExpansionContext Expander(Arena, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error Error =
          Expander.setCurrentDir(D.Result.Directory).expandResponseFiles(Words))
    return Error;

  using namespace options;
  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList List = getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, llvm::opt::Visibility(ClangOption));
  if (MissingCount)
    return llvm::createStringError(
        "compiler option '" + Twine(Words[MissingIndex]) + "' needs a value");
  for (const llvm::opt::Arg *A : List) {
    auto Is = [&](auto... ID) { return (A->getOption().matches(ID) || ...); };
    if (Is(OPT_UNKNOWN) || A->getOption().hasFlag(Unsupported)) {
      noteUnknown(A->getAsString(List));
    } else if (Is(OPT_x)) {
      D.Command.Language = A->getValue();
    } else if (Is(OPT_cuda_path_EQ)) {
      D.CudaPath = absolutePath(A->getValue(), D.Result.Directory);
    } else if (Is(OPT_offload_arch_EQ)) {
      for (const char *Arch : A->getValues())
        D.Command.Gencodes.push_back({Arch});
    } else if (Is(OPT_I, OPT_isystem)) {
      llvm::append_values(D.Command.Flags, Is(OPT_I) ? "-I" : "-isystem",
                          A->getValue());
    } else if (!Is(OPT_INPUT, OPT__DASH_DASH, OPT_o, OPT_Action_Group,
                   OPT_M_Group, OPT_save_temps_EQ, OPT_offload_host_only,
                   OPT_offload_device_only, OPT_offload_host_device,
                   OPT_fplugin_EQ, OPT__serialize_diags)) {
      llvm::opt::ArgStringList Rendered;
      A->render(List, Rendered);
      llvm::append_range(D.Command.Flags, Rendered);
    }
  }
  D.Result.Arguments = {D.Compiler};
  tooling::addTargetAndModeForProgramName(D.Result.Arguments, D.Compiler);
  if (!StringRef(D.Compiler).contains("clang"))
    D.Result.Arguments.push_back("-Wno-unknown-warning-option");
  if (List.hasArg(OPT_fopenmp, OPT_fopenmp_EQ))
    borrowOpenMP(gccFor("g++"), D.Result.Arguments);
  return llvm::Error::success();
}

const std::optional<Toolkit> &Translator::toolkitFor(const Draft &D) {
  bool Named =
      path::stem(D.Compiler) == "nvcc" && path::has_parent_path(D.Compiler);
  std::string Nvcc = Named ? absolutePath(D.Compiler, D.Result.Directory) : "";
  auto [Entry, IsNew] = Toolkits.try_emplace(D.CudaPath + Nvcc);
  if (IsNew && !Entry->first.empty())
    Entry->second = Named ? Toolkit::of(Nvcc) : Toolkit::at(D.CudaPath);
  if (IsNew && !Entry->second)
    Entry->second = Toolkit::find();
  return Entry->second;
}

static bool isInstalled(StringRef Path) {
  return Path.contains("/site-packages/") || Path.contains("/dist-packages/");
}

/// Moves the flags into the result, and makes system folders of the toolkit's.
void Translator::sortIncludeDirs(Draft &D) {
  Compile &C = D.Result;
  const Strings &Flags = D.Command.Flags;
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    bool IsSystem = Flag == "-isystem";
    if (Flag == "-Xclang" && I + 1 < Flags.size()) {
      llvm::append_values(C.Arguments, Flags[I], Flags[I + 1]);
      ++I;
      continue;
    }
    if (!IsSystem && !Flag.consume_front("-I")) {
      C.Arguments.push_back(Flags[I]);
      continue;
    }
    if ((IsSystem || Flag.empty()) && I + 1 < Flags.size())
      Flag = Flags[++I];
    std::string Directory = absolutePath(Flag, C.Directory);
    auto [Known, IsNew] = IsToolkitDir.try_emplace(Directory);
    if (IsNew)
      Known->second = holdsToolkitHeaders(Directory);
    // Whoever works on CCCL itself wants its findings.
    bool IsToolkit = Known->second && !isWithin(C.File, Directory);
    if (IsToolkit)
      C.ToolkitDirs.push_back(Directory);
    // An installed package is a library, whichever flag names it.
    const bool IsPackage = isInstalled(Directory) && !isInstalled(C.File);
    if (IsSystem || IsToolkit || IsPackage)
      C.Arguments.push_back("-isystem" + Directory);
    else if (!llvm::is_contained(C.IncludeDirs, Directory))
      C.IncludeDirs.push_back(Directory);
  }
}

void Translator::addCuda(Draft &D, const Toolkit &Kit) {
  Targets Built;
  for (const auto &[Arch, Codes] : D.Command.Gencodes)
    if (!Built.add(Arch, Codes, Kit.version()))
      noteUnknown("-arch=" + Arch +
                  (Codes.empty() ? "" : " -code=" + llvm::join(Codes, ",")));
  Built.finish(Kit.version());
  D.Result.Devices = Built.Compiled;

  // Clang's own search for a toolkit wants its binaries, which wheels lack.
  std::string Headers = dataPath("include");
  Strings &Arguments = D.Result.Arguments;
  llvm::append_range(Arguments, D.Command.CudaFlags);
  llvm::append_values(
      Arguments, "-xcuda", "-nocudainc", "-nocudalib", "--cuda-path=" + Headers,
      "--no-cuda-version-check", "-Xclang", "-target-sdk-version=12.0",
      "-Xclang", "-fcuda-allow-variadic-functions",
      "-iquote" + Headers + "/quoted", "-isystem" + Headers,
      "-idirafter" + Headers + "/fallback", "-U__CUDA_ARCH_LIST__",
      "-D__CUDA_ARCH_LIST__=" + Built.archList(),
      ("-D" + TargetsMacro + "=\"" + Built.describe() + "\"").str());
  // The prelude comes before the build's own forced includes.
  Arguments.insert(Arguments.begin() + 1, {"-include", "cuda_tidy_prelude.h"});
}

Expected<Compile> Translator::translate(const tooling::CompileCommand &Command,
                                        const ClangTidyOptions &Config) {
  ArrayRef<std::string> Words = withoutLaunchers(Command.CommandLine);
  if (Words.empty())
    return llvm::createStringError("its compile command is empty");
  Draft D;
  Compile &C = D.Result;
  C.Directory = absolutePath(Command.Directory);
  C.File = absolutePath(Command.Filename, C.Directory);
  if (!llvm::sys::fs::is_directory(C.Directory))
    return llvm::createStringError("its build directory '" + C.Directory +
                                   "' does not exist");
  D.Compiler = Words.front();

  Strings Before = Config.ExtraArgsBefore.value_or(Strings());
  Strings After = Config.ExtraArgs.value_or(Strings());
  Strings Flags = Before;
  for (const std::string &Word : Words.drop_front().take_until(
           [](StringRef Word) { return Word == "--"; }))
    if (!Config.RemovedArgs || !llvm::is_contained(*Config.RemovedArgs, Word))
      Flags.push_back(Word);
  C.IsNvcc = speaksNvcc(D.Compiler, Flags, C.File);
  llvm::append_range(Flags, After);

  // A build's `-W` flags are for its host compiler. Those given to us count.
  bool Unnamed = D.Compiler == UnnamedCompiler;
  if (llvm::Error Error =
          C.IsNvcc ? readNvcc(D, Flags, Unnamed) : readClang(D, Flags))
    return Error;
  if (C.IsNvcc && !Unnamed)
    for (StringRef Flag : llvm::concat<std::string>(Before, After))
      if (Flag.starts_with("-W"))
        D.Command.Warnings.push_back(Flag.str());
  llvm::append_range(C.Arguments, D.Command.Warnings);
  sortIncludeDirs(D);
  if (llvm::none_of(C.Arguments, [](StringRef Flag) {
        return Flag.starts_with("-resource-dir");
      }))
    C.Arguments.push_back("-resource-dir=" + dataPath("clang"));

  StringRef Language = D.Command.Language;
  bool IsCuda = Language == "cu" || Language == "cuda" ||
                (Language.empty() &&
                 (isCudaPath(C.File) || (C.IsNvcc && isHeaderPath(C.File))));
  const std::optional<Toolkit> &Kit = toolkitFor(D);
  if (IsCuda && !Kit)
    return llvm::createStringError(
        "no CUDA headers were found; set CUDA_PATH to a toolkit, or run 'pip "
        "install nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl "
        "nvidia-curand'");
  if (Kit) {
    // Plain C++ gets the toolkit last, so that it changes nothing that builds.
    for (const std::string &Directory : Kit->IncludeDirs) {
      if (Directory != "/usr/include")
        C.Arguments.push_back((IsCuda || C.IsNvcc ? "-isystem" : "-idirafter") +
                              Directory);
      C.ToolkitDirs.push_back(Directory);
    }
  }
  // A CUDA file has these from the prelude.
  if (Kit && C.IsNvcc && !IsCuda)
    llvm::append_values(C.Arguments,
                        "-D__CUDACC_VER_MAJOR__=" + std::to_string(Kit->Major),
                        "-D__CUDACC_VER_MINOR__=" + std::to_string(Kit->Minor),
                        "-D__CUDACC_VER_BUILD__=99");
  if (IsCuda)
    addCuda(D, *Kit);
  else if (!Language.empty())
    C.Arguments.push_back(("-x" + Language).str());
  return std::move(C);
}

} // namespace clang::tidy::cuda::driver
