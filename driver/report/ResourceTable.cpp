//===--- ResourceTable.cpp - The output of --resources --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/ResourceTable.h"
#include "support/Numbers.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace clang::tidy::cuda::driver {

void ResourceTable::add(const KernelResources &Kernel) {
  auto Sizes = [](const KernelResources &K) {
    return std::tie(K.File, K.Line, K.StaticShared, K.LocalBytes,
                    K.ParameterBytes, K.DynamicShared, K.BlockThreads);
  };
  SmallVector<size_t, 1> &Twins = ByName[Kernel.Name];
  const auto *Twin = llvm::find_if(
      Twins, [&](size_t Index) { return Sizes(Rows[Index]) == Sizes(Kernel); });
  if (Twin == Twins.end()) {
    Twins.push_back(Rows.size());
    Rows.push_back(Kernel);
    return;
  }
  for (const KernelResources::Occupancy &Gpu : Kernel.Targets)
    if (llvm::none_of(Rows[*Twin].Targets, [&](const auto &Known) {
          return Known.Target == Gpu.Target;
        }))
      Rows[*Twin].Targets.push_back(Gpu);
}

/// Nothing for a frame that is too large to launch.
static std::optional<int64_t> reserved(const KernelResources &Kernel) {
  return Kernel.LocalBytes < MaxLocalBytes
             ? std::optional(reservedOnH100(Kernel.LocalBytes))
             : std::nullopt;
}

/// Whether a size that is unknown may make the true occupancy lower.
static bool isUpperBound(const KernelResources &K) {
  return !K.DynamicShared || (!K.BlockThreads && !K.MaxBlockThreads);
}

void ResourceTable::printText(raw_ostream &Out) const {
  std::vector<std::array<std::string, 8>> Lines{{"shared", "dynamic", "block",
                                                 "local", "reserves", "params",
                                                 "blocks/SM", "kernel"}};
  auto Known = [](std::optional<int64_t> Number) {
    return Number ? number(*Number) : "?";
  };
  for (const KernelResources &K : Rows) {
    std::vector<std::string> Blocks;
    for (const KernelResources::Occupancy &Gpu : K.Targets)
      Blocks.push_back(Gpu.Target +
                       (Gpu.Blocks && isUpperBound(K) ? ":<=" : ":") +
                       Known(Gpu.Blocks));
    Lines.push_back({number(K.StaticShared), Known(K.DynamicShared),
                     !K.BlockThreads && K.MaxBlockThreads
                         ? "<=" + number(*K.MaxBlockThreads)
                         : Known(K.BlockThreads),
                     number(K.LocalBytes),
                     !reserved(K)   ? "no launch"
                     : *reserved(K) ? bytes(*reserved(K))
                                    : "0",
                     number(K.ParameterBytes), llvm::join(Blocks, " "),
                     llvm::formatv("{0} ({1}:{2})", K.Name, K.File, K.Line)});
  }
  std::array<size_t, 7> Widths{};
  for (const auto &Line : Lines)
    for (auto [Width, Cell] : llvm::zip(Widths, Line))
      Width = std::max(Width, Cell.size());
  for (const auto &Line : Lines) {
    for (auto [Width, Cell] : llvm::zip(Widths, Line))
      Out << llvm::right_justify(Cell, Width) << "  ";
    Out << Line.back() << "\n";
  }
}

void ResourceTable::printJson(raw_ostream &Out) const {
  auto Text = [](StringRef Bytes) {
    return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
  };
  llvm::json::Array Kernels;
  for (const KernelResources &K : Rows) {
    llvm::json::Object Blocks;
    for (const KernelResources::Occupancy &Gpu : K.Targets)
      Blocks[Gpu.Target] = Gpu.Blocks;
    Kernels.push_back(
        llvm::json::Object{{"name", Text(K.Name)},
                           {"mangled_name", Text(K.MangledName)},
                           {"file", Text(K.File)},
                           {"line", K.Line},
                           {"static_shared_bytes", K.StaticShared},
                           {"dynamic_shared_bytes", K.DynamicShared},
                           {"block_threads", K.BlockThreads},
                           {"max_block_threads", K.MaxBlockThreads},
                           {"blocks_per_sm_is_upper_bound", isUpperBound(K)},
                           {"local_bytes", K.LocalBytes},
                           {"reserved_bytes_h100", reserved(K)},
                           {"parameter_bytes", K.ParameterBytes},
                           {"blocks_per_sm", std::move(Blocks)}});
  }
  Out << llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{
                                      {"kernels", std::move(Kernels)}}));
}

} // namespace clang::tidy::cuda::driver
