//===--- Threads.cpp - What the threads of a block do ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Threads.h"
#include "analysis/kernel/BlockRun.h"
#include "analysis/resources/Footprint.h"
#include "llvm/ADT/Hashing.h"

namespace clang::tidy::cuda {

/// For all the launches and instantiations of one kernel as written.
static constexpr uint64_t MaxStepsPerKernel = 200000;

static bool readsThreadY(const Footprint &Kernel) {
  return llvm::any_of(Kernel.Functions, [](const Body *Code) {
    return !isLibrary(Code->Function) &&
           anyStmt(Code->Function->getBody(), [](const Stmt *S) {
             return builtinAxis(S) ==
                    std::pair<StringRef, StringRef>("threadIdx", "y");
           });
  });
}

std::vector<Object *> ThreadRunner::runBlocks(const Body &Kernel,
                                              const Launch *L,
                                              const HostView &Host) {
  uint64_t &Used = Spent[patternOf(Kernel.Function)];
  const std::optional<Shortfall> Obstacle =
      Used > MaxStepsPerKernel ? Shortfall::Steps : obstacleIn(Kernel);
  if (Obstacle)
    Objects.Shortfalls.try_emplace(Kernel.Function, *Obstacle);
  if (Obstacle || Kernel.isOtherSideOf(true))
    return {};
  const bool TwoDimensional =
      (!L || !L->blockThreads()) && (!L || !L->Block[1].is(1)) &&
      readsThreadY(*TU.get<Footprints>().of(Kernel.Function));
  Valuation Sizes(L, Host.Known.Route.Constraints, TwoDimensional,
                  launchBoundOf(Kernel.Function));
  std::vector<Object *> Written;
  for (bool Last : {false, true}) {
    const size_t Mark = Objects.mark();
    BlockRun Block(TU, Objects, Facts, {Kernel.Function, L}, Sizes, Last);
    Block.run(Kernel, Host);
    Objects.release(Mark);
    Used += Block.steps();
    llvm::append_range(Written, Block.Written);
    if (!Block.ReadsBlockIndex ||
        (Sizes.Grid[0] * Sizes.Grid[1] * Sizes.Grid[2]).is(1))
      break;
  }
  return Written;
}

std::vector<Object *> ThreadRunner::run(const Launch &L, const HostView &Host) {
  const Body *Kernel = TU.userBodyOf(L.Kernel);
  if (!Kernel || !isKernel(L.Kernel))
    return {};
  Ran.insert(Kernel->Function);
  // A launch in a loop is run again only if something about it has changed.
  llvm::hash_code Context =
      llvm::hash_combine(L.Kernel, L.Where.At, L.totalThreads());
  for (const Trail *Step = L.Where.Via; Step; Step = Step->Outer)
    Context = llvm::hash_combine(Context, Step->Call);
  bool Managed = false;
  for (const Pointer &Argument : L.Arguments) {
    Context = llvm::hash_combine(Context, Argument.space(), Argument.Freed.At,
                                 Argument.Target ? Argument.Number.constant()
                                                 : std::nullopt);
    Managed |= Argument.space() == Space::Managed;
  }
  if (!Contexts.insert(size_t(Context) >> 1).second && !Managed)
    return {};
  return runBlocks(*Kernel, &L, Host);
}

void ThreadRunner::runRemaining() {
  auto &Sizes = TU.get<Footprints>();
  for (const Body *Kernel : Sizes.kernels()) {
    if (Ran.contains(Kernel->Function) ||
        Kernel->Function->isDependentContext())
      continue;
    // With no launch, only barriers and arrays of its own can show a fault.
    const Footprint &Needs = *Sizes.of(Kernel->Function);
    if (!Needs.HasBarrier && Needs.Shared.empty() && !Needs.DynamicShared)
      continue;
    Objects.restart();
    runBlocks(*Kernel, nullptr, {});
  }
}

} // namespace clang::tidy::cuda
