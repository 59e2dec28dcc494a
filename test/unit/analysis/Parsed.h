//===--- Parsed.h - CUDA text as a Unit -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_TEST_UNIT_ANALYSIS_PARSED_H
#define CUDA_TIDY_TEST_UNIT_ANALYSIS_PARSED_H

#include "analysis/ast/Unit.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {

/// Parses \p Code for the host, against the real toolkit headers.
class Parsed {
public:
  explicit Parsed(const std::string &Code)
      : AST(tooling::buildASTFromCodeWithArgs(
            Code,
            {"-xcuda", "--cuda-host-only", "-std=c++17", "-nocudainc",
             "-nocudalib", "-w", "-Xclang", "-target-sdk-version=12.0",
             "-resource-dir=" CUDA_TIDY_RESOURCE_DIR,
             "-isystem" CUDA_TIDY_CUDA_INCLUDE,
             "-isystem" CUDA_TIDY_DIALECT_INCLUDE,
             "-idirafter" CUDA_TIDY_DIALECT_INCLUDE "/fallback",
             "-includecuda_tidy_prelude.h"},
            "input.cu")),
        TU(AST->getASTContext(), AST->getPreprocessor(),
           AST->getASTContext().getTranslationUnitDecl()) {
    EXPECT_FALSE(AST->getDiagnostics().hasErrorOccurred());
  }

  const Body &function(StringRef Name) const {
    return **llvm::find_if(TU.functions(), [&](const Body *Code) {
      return nameOf(Code->Function) == Name;
    });
  }

  std::unique_ptr<ASTUnit> AST;
  Unit TU;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_TEST_UNIT_ANALYSIS_PARSED_H
