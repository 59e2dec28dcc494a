//===--- MemcpyDirectionCheck.cpp - cuda-tidy -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/Pointers.h"
#include "checks/framework/Checks.h"

namespace clang::tidy::cuda {

namespace {

class MemcpyDirectionCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void analyze(Unit &TU) override;
};

} // namespace

/// Whether memory is surely on the device, surely on the host, or either.
static std::optional<bool> isOnDevice(const Pointer &P) {
  if (P.space() == Space::Device)
    return true;
  return isPageable(P.space()) && !P.Registered ? std::optional(false)
                                                : std::nullopt;
}

static Direction directionOf(bool FromDevice, bool ToDevice) {
  return Direction(2 * FromDevice + ToDevice);
}

void MemcpyDirectionCheck::analyze(Unit &TU) {
  for (const Copy &C : TU.get<Pointers>().Copies) {
    if (!C.Kind || *C.Kind == Direction::Default || C.Call->Does != Role::Copy)
      continue;
    const bool SaysFromDevice = unsigned(*C.Kind) & 2,
               SaysToDevice = unsigned(*C.Kind) & 1;
    std::optional<bool> From = isOnDevice(C.From), To = isOnDevice(C.To);
    if (C.Call->Symbol >= 0)
      (C.Call->Symbol == C.Call->Pointer ? To : From) = true;
    // Pinned memory is visible to both sides, so it contradicts nothing alone.
    if (From.value_or(SaysFromDevice) == SaysFromDevice &&
        To.value_or(SaysToDevice) == SaysToDevice)
      continue;
    if (C.From.space() == Space::Pinned)
      From = false;
    if (C.To.space() == Space::Pinned)
      To = false;

    const auto *Call = cast<CallExpr>(C.Where.At);
    const bool SourceIsWrong = From && *From != SaysFromDevice;
    const bool Reversed = From && To && *From != *To && *From == SaysToDevice &&
                          *To == SaysFromDevice;
    auto Side = [](const Pointer &P, bool Device) {
      return say("{0} is {1}", nameOr(P.Target, "pointer"),
                 P.Target && P.space() != Space::Unknown ? memoryKind(*P.Target)
                 : Device                                ? "on the device"
                                                         : "on the host");
    };
    std::string Facts =
        SourceIsWrong || Reversed ? "its source " + Side(C.From, *From) : "";
    if (!SourceIsWrong || Reversed)
      Facts += (Facts.empty() ? "its destination " : " and its destination ") +
               Side(C.To, *To);
    Finding F(
        C.Where,
        say("'{0}' {1}, but {2}{3}", C.Call->Name,
            C.Call->Fixed ? "copies one way"
                          : say("is told '{0}'", directionName(*C.Kind)),
            Facts,
            Reversed ? "; the kind is wrong or the operands are swapped" : ""));
    F.noteOrigin(C.From.Target).noteOrigin(C.To.Target);
    if (From && To && C.Call->Kind >= 0) {
      const Expr *Kind = Call->getArg(C.Call->Kind);
      const StringRef Right = directionName(directionOf(*From, *To));
      Edits Fix(TU.Context);
      if (isa_and_nonnull<EnumConstantDecl>(storageOf(Kind)) &&
          !isSharedText(TU, C.Where, {C.From.Target, C.To.Target}))
        Fix.replace(Kind->getSourceRange(), Right);
      F.note(Kind->getBeginLoc(), "the kind is given here")
          .suggest(say("use '{0}'", Right), Fix);
    }
    report(F);
  }
}

CUDA_TIDY_DEFINE_CHECK(MemcpyDirection)

} // namespace clang::tidy::cuda
