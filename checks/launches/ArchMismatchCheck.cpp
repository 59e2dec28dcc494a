//===--- ArchMismatchCheck.cpp - cuda-tidy --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/resources/Footprint.h"
#include "checks/framework/Checks.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda {

namespace {

class ArchMismatchCheck : public CudaCheck {
public:
  ArchMismatchCheck(StringRef Name, ClangTidyContext *Context)
      : CudaCheck(Name, Context), DeployArchs(Options.get("DeployArchs", "")) {}

  void storeOptions(ClangTidyOptions::OptionMap &Map) override {
    Options.store(Map, "DeployArchs", DeployArchs);
  }

private:
  void analyze(Unit &TU) override;

  const StringRef DeployArchs;
};

} // namespace

static std::string flagFor(const Target &Gpu) {
  const std::string Number = Target{Gpu.Version, Gpu.Suffix}.name().substr(3);
  return say("'-gencode arch=compute_{0},code=sm_{0}'", Number);
}

void ArchMismatchCheck::analyze(Unit &TU) {
  const Build &Compiled = TU.Compiled;
  const SourceManager &SM = TU.Context.getSourceManager();
  // The first kernel, and one in this file if there is one.
  const FunctionDecl *First = nullptr;
  for (const Body *Kernel : TU.get<Footprints>().kernels())
    if (!First || (!SM.isInMainFile(First->getLocation()) &&
                   SM.isInMainFile(Kernel->Function->getLocation())))
      First = Kernel->Function;
  if (!First || !Compiled.IsComplete)
    return;

  std::vector<std::string> Faults;
  for (const Target &Gpu : Compiled.gpus())
    if (Gpu.Version < Compiled.oldestSupported())
      Faults.push_back(say(
          "CUDA {0} no longer compiles for {1}; the oldest target is sm_{2}",
          Compiled.Toolkit / 1000, Gpu.name(), Compiled.oldestSupported()));
    else if (Gpu.Version == 101 && Compiled.Toolkit >= 13000)
      Faults.push_back(
          say("CUDA {0} no longer compiles for {1}; that GPU is now sm_110",
              Compiled.Toolkit / 1000, Gpu.name()));
  SmallVector<StringRef, 4> Names;
  llvm::SplitString(DeployArchs, Names, ",; ");
  for (StringRef Name : Names) {
    const auto Gpu =
        Target::parse(isDigit(Name.front()) ? "sm_" + Name.str() : Name.str());
    if (!Gpu) {
      configurationDiag("'%0' in 'cuda-arch-mismatch.DeployArchs' is not a "
                        "target such as 'sm_90'")
          << Name;
      continue;
    }
    auto Holds = [&](bool Ptx) {
      return llvm::any_of(Compiled.Targets, [&](const Target &T) {
        return T.IsPtx == Ptx && T.runsOn(Gpu->Version);
      });
    };
    if (!Holds(false) && !Compiled.Native)
      Faults.push_back(
          say("the build holds no machine code for {0}, so {1}; add {2}",
              Gpu->name(),
              Holds(true) ? "the driver compiles its PTX at start-up"
                          : "every launch fails there with \"no kernel image "
                            "is available\"",
              flagFor(*Gpu)));
  }
  if (Faults.empty())
    return;
  Finding F(First->getLocation(), Faults.front());
  for (const std::string &Other : llvm::drop_begin(Faults))
    F.note(First->getLocation(), Other);
  report(F);
}

CUDA_TIDY_DEFINE_CHECK(ArchMismatch)

} // namespace clang::tidy::cuda
