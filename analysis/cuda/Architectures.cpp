//===--- Architectures.cpp - Limits of each GPU ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/cuda/Architectures.h"
#include "analysis/cuda/Dialect.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda {

// From "Technical Specifications per Compute Capability" in NVIDIA's
// programming guide, and CCCL's arch_traits.h. A test compares them with
// cuda_occupancy.h.
static constexpr Architecture Table[] = {
    {50, 64 * KiB, 48 * KiB, 2048, 32},
    {52, 96 * KiB, 48 * KiB, 2048, 32},
    {53, 64 * KiB, 48 * KiB, 2048, 32},
    {60, 64 * KiB, 48 * KiB, 2048, 32},
    {61, 96 * KiB, 48 * KiB, 2048, 32},
    {62, 64 * KiB, 48 * KiB, 2048, 32},
    {70, 96 * KiB, 96 * KiB, 2048, 32},
    {72, 96 * KiB, 96 * KiB, 2048, 32},
    {75, 64 * KiB, 64 * KiB, 1024, 16},
    {80, 164 * KiB, 163 * KiB, 2048, 32},
    {86, 100 * KiB, 99 * KiB, 1536, 16},
    {87, 164 * KiB, 163 * KiB, 1536, 16},
    {88, 100 * KiB, 99 * KiB, 1536, 16},
    {89, 100 * KiB, 99 * KiB, 1536, 24},
    {90, 228 * KiB, 227 * KiB, 2048, 32},
    {100, 228 * KiB, 227 * KiB, 2048, 32},
    {101, 228 * KiB, 227 * KiB, 1536, 24},
    {103, 228 * KiB, 227 * KiB, 2048, 32},
    {110, 228 * KiB, 227 * KiB, 1536, 24},
    {120, 100 * KiB, 99 * KiB, 1536, 24},
    {121, 100 * KiB, 99 * KiB, 1536, 24},
};

llvm::ArrayRef<Architecture> architectures() { return Table; }

const Architecture *Target::limits() const {
  const Architecture *Row = llvm::find_if(
      Table, [&](const Architecture &A) { return A.Version == Version; });
  return Row == std::end(Table) ? nullptr : Row;
}

std::optional<int64_t> Target::staticSharedLimit() const {
  if (Suffix != 'a')
    return DefaultSharedLimit;
  return limits() ? std::optional(limits()->SharedPerBlock) : std::nullopt;
}

/// The integrated GPUs of Tegra, which run no other GPU's machine code.
static bool isTegra(unsigned Version) {
  return llvm::is_contained({53U, 62U, 72U, 87U, 101U, 110U}, Version);
}

bool Target::runsOn(unsigned Gpu) const {
  if (Suffix == 'a' ||
      ((!IsPtx || Suffix) && (isTegra(Version) || isTegra(Gpu))))
    return Gpu == Version;
  return Gpu >= Version && ((IsPtx && !Suffix) || Gpu / 10 == Version / 10);
}

std::optional<int64_t>
Target::blocksPerSM(int64_t SharedBytes, std::optional<int64_t> Threads) const {
  const Architecture *Gpu = limits();
  if (!Gpu)
    return std::nullopt;
  if (SharedBytes > Gpu->SharedPerBlock || Threads > MaxBlockThreads)
    return 0;
  int64_t Blocks = Gpu->BlocksPerSM;
  // From Ampere on the driver keeps 1 KiB of each block's allocation.
  if (const int64_t Taken = Version >= 80
                                ? llvm::alignTo(SharedBytes + KiB, 128)
                                : llvm::alignTo(SharedBytes, 256))
    Blocks = std::min(Blocks, Gpu->SharedPerSM / Taken);
  if (Threads > 0)
    Blocks = std::min<int64_t>(Blocks, Gpu->ThreadsPerSM /
                                           llvm::alignTo(*Threads, WarpSize));
  return Blocks;
}

static std::string macroText(Preprocessor &PP, StringRef Name) {
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  return Macro && Macro->getNumTokens() == 1
             ? PP.getSpelling(Macro->tokens().front())
             : "";
}

Build Build::of(Preprocessor &PP) {
  Build Result;
  Result.Parsed = Target::parse(PP.getTargetInfo().getTargetOpts().CPU);
  if (!llvm::to_integer(macroText(PP, "CUDART_VERSION"), Result.Toolkit))
    llvm::to_integer(macroText(PP, "CUDA_VERSION"), Result.Toolkit);
  const std::string List = macroText(PP, TargetsMacro);
  for (StringRef Item : llvm::split(StringRef(List).trim('"'), ',')) {
    Result.Defaulted |= Item == "default";
    Result.Native |= Item == "native";
    if (auto Parsed = Target::parse(Item))
      Result.Targets.push_back(*Parsed);
  }
  if ((Result.IsComplete = !Result.Targets.empty()))
    return Result;
  // Stock clang-tidy shows one target at most, and sm_52 if no flag names one.
  Result.Defaulted = true;
  if (Result.Parsed && Result.Parsed->Version != 52) {
    Result.Targets.push_back(*Result.Parsed);
    Result.Defaulted = false;
  }
  return Result;
}

std::vector<Target> Build::gpus() const {
  std::vector<Target> Result;
  for (Target T : Targets) {
    T.IsPtx = false;
    auto Twin = llvm::find_if(
        Result, [&](const Target &Seen) { return Seen.Version == T.Version; });
    if (Twin == Result.end())
      Result.push_back(T);
    else if (T.Suffix)
      *Twin = T;
  }
  return Result;
}

unsigned Build::oldestSupported() const {
  return Toolkit >= 13000 ? 75 : Toolkit >= 12000 ? 50 : 0;
}

int64_t reservedOnH100(int64_t Bytes) {
  constexpr int64_t ResidentThreads = 132 * 2048;
  return std::clamp<int64_t>(Bytes - DefaultStackBytes, 0,
                             INT64_MAX / ResidentThreads) *
         ResidentThreads;
}

} // namespace clang::tidy::cuda
