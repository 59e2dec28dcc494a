//===--- HostHeap.cpp - Moving host arrays off the stack ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/HostHeap.h"
#include "checks/framework/Wording.h"
#include "clang/AST/Attr.h"

namespace clang::tidy::cuda {

/// A variable-length array becomes a pointer, which only some uses allow.
static bool onlyDecays(const Body &In, const VarDecl *Var) {
  return llvm::all_of(In.usesOf(Var), [&](const Expr *Use) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(In.parent(Use));
    return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay;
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
  // `new` knows nothing of a variable's own alignment, nor counts initialisers.
  if (Var->hasAttrs() || (!Written.empty() && !Written.starts_with("[")) ||
      Written.starts_with("[]") ||
      (!Defaulted && !isa<InitListExpr>(Var->getInit())) ||
      Var->isConstexpr() || Var->getType()->getContainedAutoType() ||
      Var->isNRVOVariable() ||
      (Var->getType()->isVariableArrayType() && !allUsesAreVisible(In, Var)))
    Fix.withhold();
  // `decltype` alone can tell the reference from the array.
  Edits Reader(TU.Context);
  if (StringRef(Reader.text(In.Function->getBody()))
          .contains("decltype(" + Name + ")"))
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
      isa_and_nonnull<SwitchStmt>(In.parent(In.parent(Declaration))) ||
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
    if (!Var)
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
  // A jump may not cross the initialisation of the new variables.
  if (In.HasGoto || In.Function->isConstexpr() ||
      !TU.Context.getLangOpts().CPlusPlus11 || Moved.empty())
    return Fix;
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
