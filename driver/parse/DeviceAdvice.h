//===--- DeviceAdvice.h - Stock advice that breaks device code --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_DEVICEADVICE_H
#define CUDA_TIDY_DRIVER_PARSE_DEVICEADVICE_H

#include "driver/parse/Finding.h"
#include "clang/AST/ASTContext.h"

namespace clang::tidy::cuda::driver {
/// Knows where a translation unit's device code lies, so that stock checks can
/// be kept from steering it to host memory or the host's standard library.
class DeviceAdvice {
public:
  void survey(ASTContext &Context, StringRef Directory);
  bool isHarmful(const Finding &F) const;

  struct Function {
    Range Where;
    bool IsKernel = false, HasAsm = false;
  };

private:
  std::vector<Function> Functions;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_DEVICEADVICE_H
