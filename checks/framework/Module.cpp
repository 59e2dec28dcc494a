//===--- Module.cpp - Registers the cuda-* checks -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/framework/Checks.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::tidy::cuda {

namespace {

class CudaModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
#define CHECK(Id, Name) Factories.registerCheckFactory(Name, create##Id##Check);
#include "checks/framework/Checks.def"
  }
};

} // namespace

static ClangTidyModuleRegistry::Add<CudaModule>
    Registration("cuda-module", "Adds checks for CUDA code.");

} // namespace clang::tidy::cuda
