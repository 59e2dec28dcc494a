//===--- HostHeap.cpp - Moving host arrays off the stack ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/HostHeap.h"
#include "analysis/ast/Names.h"
#include "analysis/cuda/Api.h"
#include "checks/fixes/Uses.h"
#include "checks/framework/Wording.h"
#include "support/Paths.h"
#include "clang/AST/Attr.h"

namespace clang::tidy::cuda {

/// A variable-length array becomes a pointer, which only some uses allow.
static bool onlyDecays(const Body &In, const VarDecl *Var) {
  return llvm::all_of(In.usesOf(Var), [&](const Expr *Use) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(In.parent(Use));
    return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay;
  });
}

/// Whether \p Use would mean the same if its variable were a reference.
static bool cannotTellReference(const Body &In, const Expr *Use) {
  const Stmt *User = In.user(Use);
  if (const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(User))
    User = In.user(Copy);
  if (const auto *Size = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(User))
    return Size->getKind() == UETT_SizeOf;
  // These move from an object and copy from a reference.
  if (isa_and_nonnull<ReturnStmt, CoreturnStmt, CXXThrowExpr>(User) &&
      Use->getType()->isRecordType())
    return false;
  // A constant expression, such as `std::size(a)`, cannot read a reference.
  for (const Stmt *S = Use; isa_and_nonnull<Expr>(S); S = In.parent(S)) {
    if (isa<UnaryExprOrTypeTraitExpr>(S))
      break;
    if (isa<ConstantExpr, CXXNoexceptExpr>(S))
      return false;
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(In.parent(S)))
      return llvm::none_of(Declaration->decls(), [&](const Decl *D) {
        const auto *Var = dyn_cast<VarDecl>(D);
        if (!Var || Var->getInit() != S)
          return false;
        const AutoType *Auto = Var->getType()->getContainedAutoType();
        return (Auto && Auto->isDecltypeAuto()) ||
               Var->isUsableInConstantExpressions(Var->getASTContext());
      });
  }
  return true;
}

/// Whether `new` and `delete` make and end an object just as its scope does.
static bool isOrdinaryOnHeap(Unit &TU, const VarDecl *Var) {
  constexpr int64_t NewAlignment = 16;
  auto IsAllocator = [](const FunctionDecl *Function) {
    return Function && Function->getDeclName().isAnyOperatorNewOrDelete();
  };
  auto IsOrdinary = [&](const CXXRecordDecl *Class) {
    return llvm::none_of(Class->decls(), [&](const Decl *Member) {
      return IsAllocator(Member->getAsFunction()) ||
             (isa<CXXDestructorDecl>(Member) &&
              Member->getAccess() != AS_public);
    });
  };
  auto IsReplaced = [&](OverloadedOperatorKind Kind) {
    return llvm::any_of(
        TU.Context.getTranslationUnitDecl()->lookup(
            TU.Context.DeclarationNames.getCXXOperatorName(Kind)),
        [&](const NamedDecl *D) {
          const FunctionDecl *Function = D->getAsFunction();
          return Function &&
                 Function->isReplaceableGlobalAllocationFunction() &&
                 Function->isDefined(Function) && runsOnHost(Function);
        });
  };
  const CXXRecordDecl *Class =
      Var->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !Var->hasAttrs() && !Var->getType()->isDependentType() &&
         TU.Context.getDeclAlign(Var).getQuantity() <= NewAlignment &&
         (!Class || (Class->hasDefinition() && IsOrdinary(Class) &&
                     Class->forallBases(IsOrdinary))) &&
         llvm::none_of(std::array{OO_New, OO_Array_New}, IsReplaced);
}

/// Whether every compiler takes the initialiser of \p Var after `new`.
static bool isPortableInitializer(const VarDecl *Var) {
  const auto *List = dyn_cast<InitListExpr>(Var->getInit());
  return List &&
         !anyStmt(List->getSyntacticForm() ? List->getSyntacticForm() : List,
                  [&](const Stmt *S) {
                    return isa<StringLiteral, DesignatedInitExpr>(S) ||
                           (isa<DeclRefExpr>(S) &&
                            variableOf(cast<Expr>(S)) == Var);
                  });
}

static std::string heapDeclaration(Unit &TU, const Body &In, const VarDecl *Var,
                                   StringRef Specifiers, Edits &Fix) {
  const std::string Name = Var->getNameAsString(),
                    Owner = unusedName(TU, Var->getLocation(), Name + "_heap");
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Var->getInit());
  const bool Defaulted =
      !Var->getInit() ||
      (Construct && Construct->getParenOrBraceRange().isInvalid() &&
       !Construct->getNumArgs());
  const std::string Dimensions =
      Fix.text(SourceRange(Var->getLocation(),
                           Var->DeclaratorDecl::getSourceRange().getEnd()))
          .substr(Fix.text(Var->getLocation()).size());
  const StringRef Written = StringRef(Dimensions).ltrim();
  // `new` does not count initialisers.
  if ((!Written.empty() && !Written.starts_with("[")) ||
      StringRef(Written).drop_front().ltrim().starts_with("]") ||
      (!Defaulted && !isPortableInitializer(Var)) || Var->isConstexpr() ||
      Var->getType()->getContainedAutoType() || !isOrdinaryOnHeap(TU, Var) ||
      !allUsesAreVisible(TU, In, Var, !Var->getType()->isVariableArrayType()) ||
      !llvm::all_of(In.usesOf(Var), [&](const Expr *Use) {
        return cannotTellReference(In, Use);
      }))
    Fix.withhold();
  if (llvm::any_of(
          TU.get<Names>().lookup({In.Function, Var->getLocation()}, "std"),
          [](const NamedDecl *D) {
            return !isa<NamespaceDecl>(D) ||
                   !cast<NamespaceDecl>(D)->isStdNamespace();
          }))
    Fix.withhold();

  const std::string Break = "\n" + Fix.indentation(Var->getLocation());
  if (const auto *Variable =
          TU.Context.getAsVariableArrayType(Var->getType())) {
    if (Variable->getElementType()->isArrayType() || !onlyDecays(In, Var) ||
        !Defaulted)
      Fix.withhold();
    return say(
        "std::unique_ptr<{0}[]> {1}(new {0}{2});{3}{0} *const {4} = {1}.get();",
        Specifiers, Owner, Written, Break, Name);
  }
  const std::string Initializer =
      Defaulted ? "" : "{" + Fix.text(Var->getInit()) + "}";
  return say(
      "std::unique_ptr<{0}[]{2}> {1}(new {0}[1]{2}{5});{3}auto &{4} = {1}[0];",
      Specifiers, Owner, Written, Break, Name, Initializer);
}

/// Splits `T a[N], b;` into one declaration a variable, moving those asked for.
static void rewrite(Unit &TU, const Body &In, const DeclStmt *Declaration,
                    ArrayRef<const VarDecl *> Moved, Edits &Fix) {
  const auto *First = dyn_cast<VarDecl>(*Declaration->decl_begin());
  if (!First || !isa<CompoundStmt>(In.parent(Declaration)) ||
      llvm::any_of(In.parent(Declaration)->children(),
                   llvm::IsaPred<SwitchCase>) ||
      First->getStorageClass() != SC_None)
    return Fix.withhold();
  std::string Specifiers =
      StringRef(
          Fix.between(Fix.locate(Declaration->getSourceRange()).getBegin(),
                      First->getLocation()))
          .rtrim()
          .str();
  // The `*` of `T *a, b[N]` belongs to the first variable alone.
  const std::string Common = StringRef(Specifiers).rtrim("*& ").str();
  if (StringRef(Specifiers).contains('(') ||
      (!Declaration->isSingleDecl() &&
       StringRef(Common).contains_insensitive("*") &&
       !StringRef(Common).ends_with(">")))
    return Fix.withhold();

  std::vector<std::string> Lines;
  SourceLocation From = First->getLocation();
  for (const Decl *D : Declaration->decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (!Var || isa<DecompositionDecl>(Var))
      return Fix.withhold();
    if (Var != First)
      Specifiers = StringRef(Common + " " +
                             StringRef(Fix.between(From, Var->getLocation()))
                                 .ltrim(", \t\n")
                                 .str())
                       .rtrim()
                       .str();
    if (StringRef(Specifiers).contains('(') ||
        StringRef(Specifiers).contains('/'))
      return Fix.withhold();
    const std::string Kept =
        Fix.text(SourceRange(Var->getLocation(), Var->getEndLoc()));
    Lines.push_back(llvm::is_contained(Moved, Var)
                        ? heapDeclaration(TU, In, Var, Specifiers, Fix)
                        : say("{0}{1}{2};", Specifiers,
                              StringRef(Specifiers).ends_with("*") ? "" : " ",
                              Kept));
    From = Fix.locate(Var->getSourceRange()).getEnd();
  }
  Fix.replace(
      Declaration->getSourceRange(),
      llvm::join(Lines, "\n" + Fix.indentation(Declaration->getBeginLoc())));
}

Edits moveToHostHeap(Unit &TU, const Body &In,
                     ArrayRef<const VarDecl *> Moved) {
  Edits Fix(TU.Context);
  // A jump may neither cross the new variables' start nor skip their end.
  if (In.HasGoto || In.Function->isConstexpr() || mayBeC(In) ||
      !TU.Context.getLangOpts().CPlusPlus11 || Moved.empty() ||
      llvm::any_of(In.Calls, [](const Body::Call &Made) {
        return nameOf(Made.Callee).ends_with("setjmp") ||
               nameOf(Made.Callee).ends_with("longjmp");
      }))
    return Fix;
  // Other files may include it in other ways, or give it other types.
  const SourceManager &SM = TU.Context.getSourceManager();
  const StringRef File =
      SM.getFilename(SM.getExpansionLoc(In.Function->getLocation()));
  if (isHeaderPath(File) || In.Function->isTemplateInstantiation())
    Fix.askForReview();
  forEachStmt(In.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S);
        Declaration && llvm::any_of(Declaration->decls(), [&](const Decl *D) {
          return llvm::is_contained(Moved, D);
        }))
      rewrite(TU, In, Declaration, Moved, Fix);
  });
  Fix.addInclude(Moved.front()->getLocation(), "memory");
  return Fix;
}

} // namespace clang::tidy::cuda
