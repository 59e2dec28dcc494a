//===--- Worker.cpp - Analysis in a process of its own --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/run/Worker.h"
#include "support/MemoryFile.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clang::tidy::cuda::driver {

/// Exit statuses of a worker that hit a limit.
enum { OutOfTime = 101, OutOfMemory = 102 };

/// Sets \p Crashed if the worker died for no reason that we know.
static Result spawn(const Request &Job, const Options &O, bool UseCache,
                    bool &Crashed) {
  // One file carries the request there and the result back.
  const MemoryFile Shared;
  const std::string Mailbox = Shared.path();
  if (llvm::Error Error = overwriteFile(Mailbox, serialise(Job)))
    return {{}, toString(std::move(Error))};

  std::string Flag = "--worker=" + Mailbox;
  SmallVector<StringRef> Arguments = {executablePath(), Flag};
  llvm::append_range(Arguments, O.Flags);
  if (!UseCache)
    Arguments.push_back("--no-cache");
  std::string Why;
  int Status = llvm::sys::ExecuteAndWait(executablePath(), Arguments,
                                         std::nullopt, {}, 0, 0, &Why);
  if (Status == OutOfTime)
    return {{},
            "it took more than " + std::to_string(O.TimeoutSeconds) +
                " s; see --timeout"};
  if (Status == OutOfMemory)
    return {{},
            "it needs more than " + std::to_string(O.MemoryLimitMiB) +
                " MiB; see --memory-limit"};
  if (Status == 0)
    if (auto Bytes = llvm::expectedToOptional(readFile(Mailbox)))
      if (auto R = deserialise<Result>(*Bytes))
        return std::move(*R);
  Crashed = true;
  return {{},
          "the analysis crashed (" +
              (Why.empty() ? "exit status " + std::to_string(Status) : Why) +
              ")"};
}

Result analyseInWorker(const Request &Job, const Options &O) {
  // Clang allocates much and frees little. Large pages and steps save a tenth.
  static std::once_flag Tuned;
  std::call_once(Tuned, [] {
    ::setenv("GLIBC_TUNABLES",
             "glibc.malloc.hugetlb=1:glibc.malloc.trim_threshold=1073741824:"
             "glibc.malloc.top_pad=4194304:glibc.malloc."
             "mmap_threshold=4194304",
             /*overwrite=*/0);
  });
  bool Crashed = false;
  Result R = spawn(Job, O, !O.CacheDir.empty(), Crashed);
  // Whatever is wrong with the cache must only cost time.
  return Crashed && !O.CacheDir.empty()
             ? spawn(Job, O, /*UseCache=*/false, Crashed)
             : R;
}

/// The worker watches itself: LLVM's time limit is one alarm for all threads of
/// the waiting process.
static void setLimits(const Options &O) {
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGALRM, [](int) {
    llvm::sys::RunInterruptHandlers();
    std::_Exit(OutOfTime);
  });
  ::alarm(O.TimeoutSeconds);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { std::_Exit(OutOfMemory); });
  std::set_new_handler([] { std::_Exit(OutOfMemory); });
  rlimit Limit{};
  // The address sanitizer maps terabytes.
  if (O.MemoryLimitMiB && !LLVM_ADDRESS_SANITIZER_BUILD &&
      ::getrlimit(RLIMIT_DATA, &Limit) == 0) {
    Limit.rlim_cur = std::min(Limit.rlim_cur, rlim_t(O.MemoryLimitMiB) << 20);
    ::setrlimit(RLIMIT_DATA, &Limit);
  }
}

int runWorker(const Options &O) {
  noteBottomOfStack();
  setLimits(O);
  auto Bytes = llvm::expectedToOptional(readFile(O.Operand));
  std::optional<Request> Job =
      Bytes ? deserialise<Request>(*Bytes) : std::nullopt;
  return !Job || llvm::errorToBool(
                     overwriteFile(O.Operand, serialise(analyse(*Job, O))));
}

} // namespace clang::tidy::cuda::driver
