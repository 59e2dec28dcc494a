//===--- Config.h - Which checks run, and how -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_CONFIG_CONFIG_H
#define CUDA_TIDY_DRIVER_CONFIG_CONFIG_H

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "driver/config/Options.h"

namespace clang::tidy::cuda::driver {
/// The disk, with `--vfsoverlay` on top. Its working directory is its own.
Expected<IntrusiveRefCntPtr<llvm::vfs::FileSystem>> openDisk(const Options &O);

/// Combines the defaults, `.clang-tidy` files read through \p Files, and the
/// command line.
std::unique_ptr<ClangTidyOptionsProvider>
makeConfigProvider(const Options &O,
                   IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                       llvm::vfs::getRealFileSystem());

std::unique_ptr<ClangTidyContext>
makeContext(const Options &O, IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                                  llvm::vfs::getRealFileSystem());

/// Fails if a `.clang-tidy` that applies to \p Directory cannot be parsed.
/// clang-tidy would go on without it, and run other checks than were asked for.
llvm::Error checkConfigFiles(const Options &O, StringRef Directory);

/// Carries out `--list-checks`, `--dump-config`, `--explain-config` or
/// `--verify-config`, and returns the exit status.
int describeConfig(const Options &O);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_CONFIG_CONFIG_H
