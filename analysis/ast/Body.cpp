//===--- Body.cpp - An index of one function's body -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/Body.h"
#include "analysis/cuda/Api.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda {

static constexpr unsigned MaxNesting = 3000;

Body::Body(const FunctionDecl *Definition) : Function(Definition) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      walk(Init->getInit(), true, 0);
  walk(Function->getBody(), true, 0);
  HasGaps |= Function->isInvalidDecl();
  for (const GotoStmt *Goto : BackwardGotos)
    findGotoLoop(Goto);
}

void Body::findGotoLoop(const GotoStmt *Goto) {
  const LabelStmt *Label = Goto->getLabel()->getStmt();
  const Stmt *Block = Label ? parent(Label) : nullptr, *Last = Goto;
  while (Last && parent(Last) != Block)
    Last = parent(Last);
  if (Last && isa_and_nonnull<CompoundStmt>(Block) &&
      !isa_and_nonnull<SwitchStmt>(parent(Block)))
    GotoLoops[Label] = Last;
  else
    HasWildGoto = true;
}

/// Whether the text of \p Block has code that its statements do not cover.
static bool hasDroppedCode(const ASTContext &Context,
                           const CompoundStmt *Block) {
  const SourceManager &SM = Context.getSourceManager();
  bool Found = false;
  SourceLocation From = Block->getLBracLoc();
  auto ScanTo = [&](SourceLocation To) {
    bool InDirective = false;
    forEachRawToken(Context, From, SM.getExpansionLoc(To), [&](const Token &T) {
      if (T.getLocation() == From)
        return;
      if (T.isAtStartOfLine())
        InDirective = T.is(tok::hash);
      Found |= !InDirective && T.isNot(tok::semi);
    });
  };
  for (const Stmt *Child : Block->body()) {
    ScanTo(Child->getBeginLoc());
    From = SM.getExpansionRange(Child->getEndLoc()).getEnd();
  }
  ScanTo(Block->getRBracLoc());
  return Found;
}

void Body::record(const Stmt *S, bool Live) {
  const ASTContext &Context = Function->getASTContext();
  if (const auto *E = dyn_cast<Expr>(S))
    HasErrors |= E->containsErrors();
  if (isa<DeclRefExpr, MemberExpr>(S)) {
    References.push_back({cast<Expr>(S), storageOf(cast<Expr>(S)), Live});
  } else if (const auto *Called = dyn_cast<CallExpr>(S)) {
    Calls.push_back({Called, calleeOf(Called), Live});
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    Calls.push_back({Construct, Construct->getConstructor(), Live});
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls()) {
      HasErrors |= D->isInvalidDecl();
      // An invalid variable loses its initialiser, and whatever that called.
      HasGaps |= D->isInvalidDecl();
      if (const auto *Var = dyn_cast<VarDecl>(D); Var && !Var->isInvalidDecl())
        Declarations[Locals.emplace_back(Var)] = Declaration;
      else if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
        Classes.push_back(Class);
    }
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    Branches.push_back(If);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Returns.push_back(Return);
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S);
             Attributed && Live) {
    Hinted.push_back(Attributed);
  } else if (const auto *Overloads = dyn_cast<OverloadExpr>(S)) {
    Unresolved.push_back(Overloads);

  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    HasGoto = true;
    const LabelStmt *Label = Goto->getLabel()->getStmt();
    if (!Label || Context.getSourceManager().isBeforeInTranslationUnit(
                      Label->getBeginLoc(), Goto->getBeginLoc()))
      BackwardGotos.push_back(Goto);
  } else if (isa<IndirectGotoStmt>(S)) {
    HasGoto = HasWildGoto = true;
  } else if (isa<CXXThrowExpr>(S)) {
    Throws = true;
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    if (Context.getDiagnostics().hasUncompilableErrorOccurred())
      HasGaps |= hasDroppedCode(Context, Block);
    const SourceManager &SM = Context.getSourceManager();
    const Stmt *Previous = nullptr;
    for (const Stmt *Child : Block->body()) {
      const auto *Null = dyn_cast<NullStmt>(Child);
      const auto *Cast =
          isa<Expr>(Child)
              ? dyn_cast<ExplicitCastExpr>(cast<Expr>(Child)->IgnoreParens())
              : nullptr;
      if (Null && Null->hasLeadingEmptyMacro())
        EmptyMacros.emplace_back(
            Previous ? SM.getExpansionRange(Previous->getEndLoc()).getEnd()
                     : Block->getLBracLoc(),
            Null->getSemiLoc());
      else if (Cast && Cast->getBeginLoc().isMacroID() &&
               isa<IntegerLiteral>(Cast->getSubExpr()->IgnoreParens()))
        EmptyMacros.push_back(
            SM.getExpansionRange(Child->getSourceRange()).getAsRange());
      Previous = Child;
    }
  }
}

/// Whether \p S always returns, going by conditions that are constant.
static bool alwaysReturns(const ASTContext &Context, const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return !Block->body_empty() && alwaysReturns(Context, Block->body_back());
  if (const auto *If = dyn_cast_or_null<IfStmt>(S))
    if (auto Taken = constantOf(Context, If->getCond()))
      return alwaysReturns(Context, *Taken ? If->getThen() : If->getElse());
  return isa_and_nonnull<ReturnStmt>(S);
}

void Body::walk(const Stmt *S, bool Live, unsigned Depth) {
  if (!S)
    return;
  if (Depth > MaxNesting) {
    TooDeep = true;
    return;
  }
  ++Size;
  record(S, Live);
  const ASTContext &Context = Function->getASTContext();
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    Lambdas.push_back(Lambda);
    for (const Expr *Capture : Lambda->capture_inits())
      walk(Capture, Live, Depth + 1);
    return;
  }
  if (isa<PseudoObjectExpr>(S))
    return walk(cast<PseudoObjectExpr>(S)->getSyntacticForm(), Live, Depth + 1);
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S);
      Opaque && isa_and_nonnull<DeclRefExpr>(Opaque->getSourceExpr()))
    return walk(Opaque->getSourceExpr(), Live, Depth + 1);

  const Stmt *Dead = nullptr;
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    if (auto Taken = constantOf(Context, If->getCond()))
      Dead = *Taken ? If->getElse() : If->getThen();
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
    if (auto Taken = constantOf(Context, Choice->getCond()))
      Dead = *Taken ? Choice->getFalseExpr() : Choice->getTrueExpr();
  }
  const bool Evaluated = !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S);
  bool Reached = true;
  for (const Stmt *Child : S->children()) {
    Reached |= isa_and_nonnull<SwitchCase, LabelStmt>(Child);
    walk(Child, Live && Reached && Evaluated && Child != Dead, Depth + 1);
    if (isa<CompoundStmt>(S) && alwaysReturns(Context, Child))
      Reached = false;
  }
}

bool Body::isOtherSideOf(bool Device) const {
  return Function->getASTContext().getLangOpts().CUDAIsDevice != Device &&
         testsArch();
}

StringRef Body::text() const {
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  return Lexer::getSourceText(
      SM.getExpansionRange(Function->getBody()->getSourceRange()), SM,
      Context.getLangOpts());
}

bool Body::testsArch() const {
  if (!TestsArch)
    TestsArch = text().contains("__CUDA_ARCH__");
  return *TestsArch;
}

bool Body::offloads() const {
  if (!Offloads)
    Offloads = text().contains("pragma acc") || text().contains("omp target");
  return *Offloads;
}

const Stmt *Body::parent(const Stmt *S) const {
  if (TooDeep)
    return nullptr;
  if (!Parents) {
    Parents = std::make_unique<ParentMap>(Function->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Parents->addStmt(Init->getInit());
  }
  return Parents->getParent(S);
}

const Stmt *Body::user(const Stmt *S) const {
  do
    S = parent(S);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr,
                         MaterializeTemporaryExpr, CXXBindTemporaryExpr>(S));
  return S;
}

bool Body::isStatement(const Stmt *S) const {
  const Stmt *Parent = parent(S);
  while (isa_and_nonnull<ParenExpr, FullExpr>(Parent))
    Parent = parent(S = Parent);
  if (!Parent)
    return false;
  if (const auto *Block = dyn_cast<CompoundStmt>(Parent))
    return Block->body_back() != S || !isa_and_nonnull<StmtExpr>(parent(Block));
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getThen() == S || If->getElse() == S;
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getBody() == S;
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return While->getBody() == S;
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Do->getBody() == S;
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Parent))
    return Range->getBody() == S;
  if (const auto *Case = dyn_cast<SwitchCase>(Parent))
    return Case->getSubStmt() == S;
  return isa<LabelStmt, AttributedStmt>(Parent);
}

SmallVector<const Expr *, 4> Body::usesOf(const ValueDecl *D) const {
  if (Uses.empty()) {
    for (const Reference &Ref : References)
      Uses[Ref.To].push_back(Ref.Site);
    for (const LambdaExpr *Lambda : Lambdas)
      forEachStmt(Lambda->getBody(), [&](const Stmt *S) {
        if (const auto *Ref = dyn_cast<DeclRefExpr>(S))
          Uses[Ref->getDecl()].push_back(Ref);
      });
  }
  return Uses.lookup(D);
}

const CFG *Body::graph() const {
  if (Graph)
    return Graph->get();
  CFG::BuildOptions Options;
  Options.AddInitializers = true;
  Options.AddImplicitDtors = !Function->isDependentContext();
  Options.PruneTriviallyFalseEdges = true;
  Options.setAlwaysAdd(Stmt::DeclRefExprClass)
      .setAlwaysAdd(Stmt::BinaryOperatorClass)
      .setAlwaysAdd(Stmt::LambdaExprClass)
      .setAlwaysAdd(Stmt::RecoveryExprClass)
      .setAlwaysAdd(Stmt::CXXConstructExprClass)
      .setAlwaysAdd(Stmt::CUDAKernelCallExprClass);
  Graph = TooDeep ? nullptr
                  : CFG::buildCFG(Function, Function->getBody(),
                                  &Function->getASTContext(), Options);
  if (*Graph)
    for (const CFGBlock *Block : **Graph)
      for (auto [Index, Element] : llvm::enumerate(*Block))
        if (auto S = Element.getAs<CFGStmt>())
          Points[S->getStmt()] = {Block, static_cast<unsigned>(Index)};
  return Graph->get();
}

std::optional<Body::Point> Body::pointOf(const Stmt *S) const {
  graph();
  auto Found = Points.find(S);
  return Found == Points.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace clang::tidy::cuda
