//===--- LeanParse.h - Parses no more library code than matters -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_PARSE_LEANPARSE_H
#define CUDA_TIDY_DRIVER_PARSE_LEANPARSE_H

#include "driver/nvcc/Compile.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::tidy::cuda::driver {
/// Whether \p Function is a function of the compiler, the standard
/// library or the toolkit, whose body no check of ours looks into.
bool isBodyIrrelevant(const Decl &Function, const Compile &Command);

/// Does what `ParseAST` does, but leaves a library's function template
/// uninstantiated unless it could instantiate a template of the user's.
void parseLean(CompilerInstance &Compiler);

/// Instantiates \p Function if `parseLean` left it out. For use until the AST
/// consumer has handled the translation unit.
void loadBody(Sema &S, const FunctionDecl &Function);

/// The top-level declarations outside system headers that were parsed, rather
/// than loaded from a precompiled header.
std::vector<Decl *> parsedUserDecls(ASTContext &Context);

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_PARSE_LEANPARSE_H
