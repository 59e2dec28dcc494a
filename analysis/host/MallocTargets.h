//===--- MallocTargets.h - Where an allocation's pointer is put -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_HOST_MALLOCTARGETS_H
#define CUDA_TIDY_ANALYSIS_HOST_MALLOCTARGETS_H

#include "analysis/host/Pointers.h"

namespace clang::tidy::cuda {

/// An allocation whose pointer goes where it cannot be used.
struct BadTarget {
  enum Reason : uint8_t {
    HostArray,
    Scalar,
    MissingAddress,
    InDeviceMemory,
    LostParameter,
    OwnsHostMemory
  };
  Reason Why;
  Occurrence Where;
  const Api *Call;
  /// The variable or member concerned, if it has a name.
  const NamedDecl *Named = nullptr;
  /// The function, if the argument's own text shows the fault.
  const Body *In = nullptr;
  /// The earlier allocation that the fault is about.
  const Object *Earlier = nullptr;
};

class MallocTargets {
public:
  explicit MallocTargets(Unit &TU);

  std::vector<BadTarget> Faults;
  bool isMisused(const VarDecl *Var) const;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_HOST_MALLOCTARGETS_H
