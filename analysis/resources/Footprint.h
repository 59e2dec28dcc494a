//===--- Footprint.h - Memory that a kernel needs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_RESOURCES_FOOTPRINT_H
#define CUDA_TIDY_ANALYSIS_RESOURCES_FOOTPRINT_H

#include "analysis/ast/Unit.h"

namespace clang::tidy::cuda {

/// A variable and its size in one instantiation.
struct Sized {
  const VarDecl *Var;
  const FunctionDecl *In;
  int64_t Bytes;
};

/// The objects of one function that exist at the same time, at their peak.
struct FrameSize {
  int64_t Bytes = 0;
  std::vector<Sized> Objects;
  /// The first among equals; null if there are none.
  const Sized *largest() const;
};

/// What one kernel instantiation takes over its whole call graph.
struct Footprint {
  /// The kernel and the device functions that it can reach.
  std::vector<const Body *> Functions;
  /// The call through which each function is first reached.
  llvm::DenseMap<const FunctionDecl *, Site> ReachedBy;
  std::vector<Sized> Shared;
  /// With the padding that ptxas adds.
  int64_t SharedBytes = 0;
  const VarDecl *DynamicShared = nullptr;
  bool HasBarrier = false;
  /// A barrier is compiled out, as kernels do for a block of one warp.
  bool SkipsBarrier = false;
  /// The frames of the call chain that needs the most.
  FrameSize Local;
  int64_t ParameterBytes = 0;
};

class Footprints {
public:
  explicit Footprints(Unit &TU);

  /// The user's kernels, each instantiation on its own.
  ArrayRef<const Body *> kernels() const { return Kernels; }
  /// Null if the kernel's definition is out of sight.
  const Footprint *of(const FunctionDecl *Kernel);
  /// The automatic arrays and class objects of \p Code, of any size.
  std::vector<Sized> objectsOf(const Body &Code);
  /// Variables in disjoint scopes share their space.
  FrameSize frameOf(const Body &Code, ArrayRef<Sized> Objects);

private:
  const FrameSize &deepestChain(const Body &Code);
  void reach(const Body &Code, Footprint &Into,
             llvm::DenseSet<const Decl *> &Seen, unsigned Depth);

  Unit &TU;
  std::vector<const Body *> Kernels;
  std::map<const Body *, Footprint> Cache;
  std::map<const Body *, FrameSize> Chains;
  unsigned ChainDepth = 0;
};

/// The thread limit in a kernel's `__launch_bounds__`.
std::optional<int64_t> launchBoundOf(const FunctionDecl *Kernel);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_RESOURCES_FOOTPRINT_H
