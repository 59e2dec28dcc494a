//===--- Syntax.h - Small questions about the AST ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_AST_SYNTAX_H
#define CUDA_TIDY_ANALYSIS_AST_SYNTAX_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

namespace clang::tidy::cuda {

bool isKernel(const FunctionDecl *Function);
bool runsOnDevice(const FunctionDecl *Function);
bool runsOnHost(const FunctionDecl *Function);
bool isShared(const VarDecl *Var);
bool isManaged(const VarDecl *Var);
/// A `__device__` or `__constant__` variable.
bool isDeviceSymbol(const VarDecl *Var);
/// Whether \p D comes from the toolkit, the system or the compiler.
bool isLibrary(const Decl *D);
/// Whether \p D is a vector class of the standard library or Thrust.
bool isLibraryVector(const NamedDecl *D);
/// The name of the top-level namespace around \p D, or nothing.
StringRef outerNamespace(const Decl *D);
/// The identifier of \p D; nothing for null or an operator.
StringRef nameOf(const NamedDecl *D);
/// The definition as written, which for an instantiation is its template.
const FunctionDecl *patternOf(const FunctionDecl *Function);

/// The size of a complete type that depends on nothing.
std::optional<int64_t> sizeOf(const ASTContext &Context, QualType Type);
std::optional<int64_t> constantOf(const ASTContext &Context, const Expr *E);
/// The variable that \p E names, under parentheses and implicit casts.
const VarDecl *variableOf(const Expr *E);
/// The variable or field that \p E names.
const ValueDecl *storageOf(const Expr *E);
/// For `threadIdx.y`, however it is declared, the two names.
std::pair<StringRef, StringRef> builtinAxis(const Stmt *S);
/// The operand of \p E if it is the built-in operator \p Kind, under casts.
const Expr *operandOf(const Expr *E, UnaryOperatorKind Kind);
/// The expansion of the macro \p Name that holds \p Loc, or an invalid place.
SourceLocation enclosingMacro(const ASTContext &Context, SourceLocation Loc,
                              StringRef Name);

/// Calls \p Visit on \p S and all below it, parents first.
void forEachStmt(const Stmt *S, llvm::function_ref<void(const Stmt *)> Visit);
bool anyStmt(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Test);
bool mentions(const Stmt *S, const ValueDecl *D);
/// The expression that \p S assigns or steps, if it does.
const Expr *assignedBy(const Stmt *S);
/// Lexes [Begin, End) of one file without preprocessing, skipping comments.
void forEachRawToken(const ASTContext &Context, SourceLocation Begin,
                     SourceLocation End,
                     llvm::function_ref<void(const Token &)> Visit);
bool anyRawToken(const ASTContext &Context, SourceLocation Begin,
                 SourceLocation End,
                 llvm::function_ref<bool(const Token &)> Test);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_AST_SYNTAX_H
