//===--- Launches.h - Kernel launches ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_LAUNCHES_H
#define CUDA_TIDY_ANALYSIS_KERNEL_LAUNCHES_H

#include "analysis/ast/Unit.h"
#include "analysis/engine/Memory.h"

namespace clang::tidy::cuda {

/// A pointer as it was when a call received it.
struct Pointer {
  const Object *Target = nullptr;
  /// The offset; for a plain number, its value.
  Term Number;
  Occurrence Freed;
  const Expr *Written = nullptr;
  /// What the code takes it to point to; null if that is only `void`.
  QualType Pointee;
  QualType FilledWith;
  /// It is page-locked now.
  bool Registered = false;
  Space space() const { return Target ? Target->Where : Space::Unknown; }
};

/// One launch in one calling context, however it is written.
struct Launch {
  Occurrence Where;
  /// Null if it goes through a pointer that we cannot follow.
  const FunctionDecl *Kernel = nullptr;
  Term Grid[3], Block[3], SharedBytes;
  const Expr *GridArgument = nullptr, *BlockArgument = nullptr,
             *SharedArgument = nullptr;
  std::vector<Pointer> Arguments;
  /// The dynamic bytes that the kernel was opted in to on the way here: 0 for
  /// no opt-in, and unknown if there may be one.
  Term OptIn = 0;
  Occurrence OptInCall;
  /// The first parameter of `main`, if that is where the launch comes from.
  const Node *ArgumentCount = nullptr;

  std::optional<int64_t> blockThreads() const;
  std::optional<int64_t> totalThreads() const;
};

/// The `<<<>>>` launches of a kernel as written, for fixes that change them
/// all.
struct WrittenLaunches {
  /// One for each place in the text.
  std::vector<std::pair<const Body *, const CUDAKernelCallExpr *>> Sites;
  /// Every declaration of the kernel or its template.
  std::vector<const FunctionDecl *> Declarations;
  /// The kernel is also named in some way that a new signature would break.
  bool UsedOtherwise = false;
  /// Other files can launch it, or can see its declaration.
  bool MayHaveUnseenCallers = false;
};
WrittenLaunches writtenLaunchesOf(Unit &TU, const FunctionDecl *Kernel);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_LAUNCHES_H
