//===--- Syntax.cpp - Small questions about the AST -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Syntax.h"
#include "analysis/cuda/Dialect.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang::tidy::cuda {

template <typename Attribute> static bool hasWritten(const Decl *D) {
  const auto *A = D->getAttr<Attribute>();
  return A && !A->isImplicit();
}

static bool isAnnotated(const Decl *D, StringRef Text) {
  return D->hasAttrs() && llvm::any_of(D->specific_attrs<AnnotateAttr>(),
                                       [&](const AnnotateAttr *A) {
                                         return A->getAnnotation() == Text;
                                       });
}

bool isKernel(const FunctionDecl *Function) {
  return Function && Function->hasAttr<CUDAGlobalAttr>();
}

bool runsOnDevice(const FunctionDecl *Function) {
  if (isKernel(Function) || hasWritten<CUDADeviceAttr>(Function))
    return true;
  // Clang marks every lambda for both sides; nvcc goes by where it stands.
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Function->getParentFunctionOrMethod());
  return Outer && runsOnDevice(Outer);
}

bool runsOnHost(const FunctionDecl *Function) {
  return !runsOnDevice(Function) || hasWritten<CUDAHostAttr>(Function);
}

bool isShared(const VarDecl *Var) {
  return Var->hasAttr<CUDASharedAttr>() || isAnnotated(Var, SharedAnnotation);
}

bool isManaged(const VarDecl *Var) {
  if (isAnnotated(Var, ManagedAnnotation) || Var->hasAttr<HIPManagedAttr>())
    return true;
  // Stock Clang drops the attribute, so only the text is left.
  const SourceManager &SM = Var->getASTContext().getSourceManager();
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(Var->getLocation());
  const StringRef Before =
      SM.getBufferDataOrNone(File).value_or("").take_front(Offset);
  return Before.substr(Before.find_last_of(";}") + 1).contains("__managed__");
}

bool isDeviceSymbol(const VarDecl *Var) {
  return (hasWritten<CUDADeviceAttr>(Var) ||
          hasWritten<CUDAConstantAttr>(Var)) &&
         !isShared(Var) && !isManaged(Var);
}

bool isLibrary(const Decl *D) {
  const SourceManager &SM = D->getASTContext().getSourceManager();
  const SourceLocation Loc = SM.getExpansionLoc(D->getLocation());
  if (const auto *Function = dyn_cast<FunctionDecl>(D);
      Function && Function->getBuiltinID())
    return true;
  return Loc.isInvalid() || SM.isInSystemHeader(Loc);
}

bool isLibraryVector(const NamedDecl *D) {
  return nameOf(D).ends_with("vector") && isLibrary(D);
}

StringRef outerNamespace(const Decl *D) {
  StringRef Name;
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = nameOf(Namespace);
  return Name;
}

StringRef nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  const FunctionDecl *Definition = Function->getDefinition();
  return Definition ? Definition : Function->getFirstDecl();
}

/// Clang puts `int` in the place of a typedef that did not compile.
static bool holdsLostType(QualType Whole) {
  SmallVector<const Type *> Parts = {Whole.getTypePtr()};
  llvm::SmallPtrSet<const Type *, 8> Seen;
  while (!Parts.empty()) {
    const Type *Part = Parts.pop_back_val();
    if (!Seen.insert(Part).second)
      continue;
    if (const auto *Alias = Part->getAs<TypedefType>()) {
      if (Alias->getDecl()->isInvalidDecl())
        return true;
      Parts.push_back(Alias->desugar().getTypePtr());
    } else if (const ArrayType *Array = Part->getAsArrayTypeUnsafe()) {
      Parts.push_back(Array->getElementType().getTypePtr());
    } else if (const RecordDecl *Record = Part->getAsRecordDecl();
               Record && !isLibrary(Record)) {
      for (const FieldDecl *Field : Record->fields())
        Parts.push_back(Field->getType().getTypePtr());
    }
  }
  return false;
}

std::optional<int64_t> sizeOf(const ASTContext &Context, QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isIncompleteType() || Type->isFunctionType() ||
      Type->isPlaceholderType() || Type->isUndeducedType() ||
      !Type->isConstantSizeType())
    return std::nullopt;
  if (const RecordDecl *Record =
          Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
      Record && Record->isInvalidDecl())
    return std::nullopt;
  if (Context.getDiagnostics().hasErrorOccurred() && holdsLostType(Type))
    return std::nullopt;
  // In bytes throughout: the size in bits of a huge array overflows.
  return Context.getTypeInfoInChars(Type).Width.getQuantity();
}

std::optional<int64_t> constantOf(const ASTContext &Context, const Expr *E) {
  Expr::EvalResult Result;
  if (!E || E->isInstantiationDependent() || E->containsErrors() ||
      !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

const ValueDecl *storageOf(const Expr *E) {
  E = E ? E->IgnoreParenImpCasts() : nullptr;
  if (const auto *Ref = dyn_cast_or_null<DeclRefExpr>(E))
    return Ref->getDecl();
  const auto *Member = dyn_cast_or_null<MemberExpr>(E);
  return Member ? Member->getMemberDecl() : nullptr;
}

const VarDecl *variableOf(const Expr *E) {
  return dyn_cast_or_null<VarDecl>(storageOf(E));
}

std::pair<StringRef, StringRef> builtinAxis(const Stmt *S) {
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S))
    S = Pseudo->getSyntacticForm()->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return {nameOf(storageOf(Member->getBase())),
            nameOf(Member->getMemberDecl())};
  const auto *Property = dyn_cast<MSPropertyRefExpr>(S);
  const auto *Base =
      Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  if (!Base)
    return {};
  return {nameOf(storageOf(Base->getSourceExpr())),
          nameOf(Property->getPropertyDecl())};
}

const Expr *operandOf(const Expr *E, UnaryOperatorKind Kind) {
  const auto *Unary = dyn_cast<UnaryOperator>(E->IgnoreParenCasts());
  return Unary && Unary->getOpcode() == Kind
             ? Unary->getSubExpr()->IgnoreParens()
             : nullptr;
}

SourceLocation enclosingMacro(const ASTContext &Context, SourceLocation Loc,
                              StringRef Name) {
  const SourceManager &SM = Context.getSourceManager();
  while (Loc.isMacroID()) {
    if (SM.isMacroArgExpansion(Loc)) {
      // An argument is within the macro it is given to, and those it came from.
      if (SourceLocation Found = enclosingMacro(
              Context, SM.getImmediateExpansionRange(Loc).getBegin(), Name);
          Found.isValid())
        return Found;
      Loc = SM.getImmediateSpellingLoc(Loc);
      continue;
    }
    const SourceLocation Use = SM.getImmediateExpansionRange(Loc).getBegin();
    SmallString<32> Buffer;
    if (Lexer::getSpelling(SM.getSpellingLoc(Use), Buffer, SM,
                           Context.getLangOpts()) == Name)
      return Use;
    Loc = Use;
  }
  return {};
}

bool anyStmt(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Test) {
  // No recursion: generated code has expressions thousands of operators deep.
  SmallVector<const Stmt *, 32> Work{S};
  while (!Work.empty()) {
    const Stmt *Next = Work.pop_back_val();
    if (!Next)
      continue;
    if (Test(Next))
      return true;
    const size_t Before = Work.size();
    llvm::append_range(Work, Next->children());
    std::reverse(Work.begin() + Before, Work.end());
  }
  return false;
}

void forEachStmt(const Stmt *S, llvm::function_ref<void(const Stmt *)> Visit) {
  anyStmt(S, [&](const Stmt *Node) {
    Visit(Node);
    return false;
  });
}

bool mentions(const Stmt *S, const ValueDecl *D) {
  return anyStmt(S, [D](const Stmt *Node) {
    return isa<DeclRefExpr, MemberExpr>(Node) &&
           storageOf(cast<Expr>(Node)) == D;
  });
}

const Expr *assignedBy(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp() ? Binary->getLHS()->IgnoreParens()
                                    : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp()
             ? Unary->getSubExpr()->IgnoreParens()
             : nullptr;
}

void forEachRawToken(const ASTContext &Context, SourceLocation Begin,
                     SourceLocation End,
                     llvm::function_ref<void(const Token &)> Visit) {
  anyRawToken(Context, Begin, End, [&](const Token &T) {
    Visit(T);
    return false;
  });
}

bool anyRawToken(const ASTContext &Context, SourceLocation Begin,
                 SourceLocation End,
                 llvm::function_ref<bool(const Token &)> Test) {
  const SourceManager &SM = Context.getSourceManager();
  if (Begin.isInvalid() || End.isInvalid() || Begin.isMacroID() ||
      !SM.isWrittenInSameFile(Begin, End))
    return false;
  const auto [File, Offset] = SM.getDecomposedLoc(Begin);
  const StringRef Text = SM.getBufferData(File);
  Lexer Raw(SM.getLocForStartOfFile(File), Context.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() < End;
       Raw.LexFromRawLexer(Next))
    if (Test(Next))
      return true;
  return false;
}

} // namespace clang::tidy::cuda
