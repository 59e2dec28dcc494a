//===--- Compile.h - A build's command, for Clang ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_NVCC_COMPILE_H
#define CUDA_TIDY_DRIVER_NVCC_COMPILE_H

#include "clang-tidy/ClangTidyOptions.h"
#include "driver/nvcc/Targets.h"
#include "driver/nvcc/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"
#include <map>
#include <set>

namespace clang::tidy::cuda::driver {
/// How Clang is to read one file.
struct Compile {
  std::string File; ///< Absolute.
  std::string Directory;
  /// The compiler and its flags, without the file, an output, a side, or the
  /// user's `-I` folders.
  Strings Arguments;
  Strings IncludeDirs; ///< The user's `-I` folders, absolute.
  Strings ToolkitDirs; ///< Folders with toolkit or CCCL headers.
  /// The architectures of the device side; empty if the file is not CUDA.
  std::vector<Target> Devices;
  bool IsNvcc = false;
  CUDA_TIDY_FIELDS(File, Directory, Arguments, IncludeDirs, ToolkitDirs,
                   Devices, IsNvcc)

  bool isCuda() const { return !Devices.empty(); }

  /// The command, but for the file, that parses the side of
  /// \p Device or else the host's.
  Strings argumentsFor(std::optional<Target> Device) const;
};

/// The compiler of a command that no build wrote down, such as the flags after
/// `--`. The flags and the file then decide whose language they are in.
inline constexpr llvm::StringLiteral UnnamedCompiler = "clang-tool";

/// Turns commands for nvcc, Clang or GCC into `Compile`s.
class Translator {
public:
  /// \p Config supplies the extra and the removed arguments.
  Expected<Compile> translate(const tooling::CompileCommand &Command,
                              const ClangTidyOptions &Config);

  /// The flags that were not understood since the last call. Each comes once.
  Strings takeUnknownFlags() { return std::exchange(NewUnknown, {}); }

private:
  struct Draft;
  llvm::Error readNvcc(Draft &D, ArrayRef<std::string> Flags,
                       bool KeepWarnings);
  llvm::Error readClang(Draft &D, ArrayRef<std::string> Flags);
  void sortIncludeDirs(Draft &D);
  void addCuda(Draft &D, const Toolkit &Kit);
  const std::optional<Toolkit> &toolkitFor(const Draft &D);
  const std::string &gccFor(const std::string &Compiler);
  void noteUnknown(const std::string &Flag);

  std::map<std::string, std::optional<Toolkit>> Toolkits;
  std::map<std::string, std::string> GccInstallations;
  std::map<std::string, bool> IsToolkitDir;
  std::set<std::string> Unknown;
  Strings NewUnknown;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_NVCC_COMPILE_H
