//===--- Workspace.h - Analyses an editor's text ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_LSP_WORKSPACE_H
#define CUDA_TIDY_DRIVER_LSP_WORKSPACE_H

#include "driver/lsp/Presentation.h"
#include "driver/project/Project.h"

namespace clang::tidy::cuda::driver {
/// Analyses documents as the command line would, with the same commands and
/// cache. Safe to call from many threads.
class Workspace {
public:
  explicit Workspace(const Options &O) : O(O) {}

  std::unique_ptr<Presentation> analyse(const llvm::lsp::URIForFile &Uri,
                                        const std::string &Text);

  /// Has compile commands and configuration read anew for the next analysis.
  void forget() { IsOutdated = true; }

private:
  std::vector<Job> jobsFor(const std::string &File);

  const Options &O;
  std::atomic<bool> IsOutdated = true;
  std::mutex Lock;
  std::optional<Project> Builds;
  llvm::StringMap<std::vector<Job>> JobsOf;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_LSP_WORKSPACE_H
