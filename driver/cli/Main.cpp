//===--- Main.cpp - The cuda-tidy program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/cli/Run.h"
#include "driver/config/Config.h"
#include "driver/lsp/Server.h"
#include "driver/report/CheckDocs.h"
#include "driver/run/Worker.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace clang;
using namespace clang::tidy::cuda::driver;

static Expected<int> explain(StringRef Check) {
  std::optional<StringRef> Page = checkDocumentation(Check);
  if (!Page)
    Page = checkDocumentation(("cuda-" + Check).str());
  if (!Page)
    return llvm::createStringError("there is no page on '" + Check +
                                   "'; --list-checks names the cuda-* checks");
  llvm::outs() << *Page;
  return 0;
}

static Expected<int> dispatch(ArrayRef<const char *> Arguments) {
  Expected<Options> O = parseOptions(Arguments);
  if (!O)
    return O.takeError();
  for (const std::string &Plugin : O->Plugins)
    if (std::string Why;
        llvm::sys::DynamicLibrary::LoadLibraryPermanently(Plugin.c_str(), &Why))
      return llvm::createStringError("cannot load a plugin: " + Why);
  switch (O->Do) {
  case Options::Action::Analyse:
    return run(*O);
  case Options::Action::Work:
    return runWorker(*O);
  case Options::Action::Serve:
    return serve(*O);
  case Options::Action::Explain:
    return explain(O->Operand);
  case Options::Action::Help:
    printHelp(llvm::outs());
    return 0;
  case Options::Action::Version:
    // Clients take the first version that they see for clang-tidy's.
    llvm::outs() << "LLVM version " LLVM_VERSION_STRING
                    "\n  cuda-tidy " CUDA_TIDY_VERSION "\n";
    return 0;
  default:
    return describeConfig(*O);
  }
}

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg(
      "cuda-tidy crashed. Please report it, with the file if you can.\n");
  Expected<int> Status = dispatch(ArrayRef(Argv + 1, Argv + Argc));
  if (Status)
    return *Status;
  say("error") << toString(Status.takeError()) << "\n";
  return 1;
}
