//===--- SharedMemoryUndersizedCheck.cpp - cuda-tidy ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "analysis/symbolic/Polynomial.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class SharedMemoryUndersizedCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

void SharedMemoryUndersizedCheck::analyze(Unit &TU) {
  // The launches that are given one variable for their size are one fault.
  llvm::MapVector<SourceLocation, Finding> BySize;
  for (const OutOfBounds &Overrun : TU.get<Pointers>().threads().Overruns) {
    if (!Overrun.Buffer.DynamicShared || Overrun.BeforeStart ||
        !Overrun.When.Launched)
      continue;
    const Launch &L = *Overrun.When.Launched;
    const std::string Array = nameOr(&Overrun.Buffer, "it");
    Finding F(L.Where,
              Overrun.Extent == 0
                  ? say("{0} uses the 'extern __shared__' array {1}, but is "
                        "launched with no dynamic shared memory",
                        quoted(L.Kernel), Array)
                  : say("{0} is launched with {1} of dynamic shared memory, "
                        "but {2} needs at least {3} of {4}",
                        quoted(L.Kernel), bytes(*Overrun.Extent),
                        thread(Overrun.First),
                        bytes(Overrun.Offset + Overrun.ElementSize), Array));
    F.note(Overrun.Access, "used here")
        .noteOrigin(&Overrun.Buffer)
        .noteScenario({L.Kernel, nullptr, Overrun.When.Values});
    // One byte a thread, where each thread has an element.
    if (!L.SharedBytes.SizeOfPower &&
        areEqual(L.SharedBytes, L.Block[0] * L.Block[1] * L.Block[2]) &&
        Overrun.Access.At->getType()->isBuiltinType() &&
        Overrun.ElementSize > 1 && !L.Kernel->isTemplateInstantiation() &&
        L.SharedArgument) {
      const std::string SizeOf =
          say("sizeof({0})",
              Overrun.Access.At->getType().getUnqualifiedType().getAsString(
                  TU.Context.getPrintingPolicy()));
      Edits Fix(TU.Context);
      Fix.wrapOperand(L.SharedArgument, "", " * " + SizeOf);
      F.suggest(say("the size is in bytes: multiply by '{0}'", SizeOf), Fix);
    }
    const VarDecl *Size = variableOf(L.SharedArgument);
    if (auto [First, IsNew] = BySize.insert(
            {Size ? Size->getLocation() : L.Where.At->getEndLoc(), F});
        !IsNew)
      First->second.include(F);
  }
  for (const Finding &F : llvm::make_second_range(BySize))
    report(F);
}

CUDA_TIDY_DEFINE_CHECK(SharedMemoryUndersized)

} // namespace clang::tidy::cuda
