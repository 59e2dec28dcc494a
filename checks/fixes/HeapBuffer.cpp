//===--- HeapBuffer.cpp - Moving per-thread arrays ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/HeapBuffer.h"
#include "analysis/ast/Storage.h"
#include "analysis/errors/Unstoppable.h"
#include "analysis/host/Pointers.h"
#include "checks/fixes/ArrayRewrite.h"
#include "checks/fixes/CheckedCall.h"
#include "checks/fixes/Uses.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace clang::tidy::cuda {

/// The element that \p Use of an array is subscripted down to.
static const Expr *elementOf(const Body &In, const Expr *Use) {
  while (Use->getType()->isArrayType() &&
         isa_and_nonnull<ArraySubscriptExpr>(In.user(Use)))
    Use = cast<Expr>(In.user(Use));
  return Use;
}

bool isConstantTable(const Body &In, const VarDecl *Var) {
  ASTContext &Context = Var->getASTContext();
  if (!isa_and_nonnull<InitListExpr>(Var->getInit()) ||
      Var->getInit()->isInstantiationDependent() ||
      !Var->getInit()->isConstantInitializer(Context, /*ForRef=*/false))
    return false;
  return Var->getType().isConstant(Context) ||
         llvm::all_of(In.usesOf(Var), [&](const Expr *Use) {
           return !elementOf(In, Use)->getType()->isArrayType() &&
                  isOnlyRead(In, elementOf(In, Use));
         });
}

void suggestStaticTable(Unit &TU, const VarDecl *Var, Finding &F) {
  const Body &In =
      *TU.bodyOf(cast<FunctionDecl>(Var->getParentFunctionOrMethod()));
  const DeclStmt *Declaration = In.declarationOf(Var);
  Edits Fix(TU.Context);
  if (Declaration && Declaration->isSingleDecl() && !In.Function->isConstexpr())
    Fix.insertBefore(Declaration, Var->getType().isConstant(TU.Context)
                                      ? "static "
                                      : "static const ");
  F.suggest("it is never written: make it one static table for all threads",
            Fix);
}

/// Whether nothing learns where the element \p E lies, and so where it expects
/// its neighbours.
static bool isOnlyAccessed(Unit &TU, const Body &In, const Expr *E,
                           unsigned Depth = 0) {
  const Stmt *User = In.user(E);
  const Stmt *Parent = In.parent(E);
  while (isa_and_nonnull<ParenExpr>(Parent))
    Parent = In.parent(Parent);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    return true;
  if (!User || In.isStatement(E) ||
      isa<MemberExpr, UnaryExprOrTypeTraitExpr>(User))
    return true;
  // These yield the element itself.
  if (assignedBy(User) == E || isa<ConditionalOperator>(User))
    return !cast<Expr>(User)->isGLValue() || In.isStatement(User) ||
           isa_and_nonnull<ForStmt>(In.user(User)) ||
           isOnlyAccessed(TU, In, cast<Expr>(User), Depth);
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(User))
    return Copy->getConstructor()->isTrivial() ||
           isLibrary(Copy->getConstructor());
  const auto *Call = dyn_cast<CallExpr>(User);
  const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
  if (!Callee || isa<CXXMethodDecl>(Callee) || isLibrary(Callee))
    return Callee && nameOf(Callee) != "addressof" &&
           (isLibrary(Callee) || Callee->isTrivial());
  const Body *Code = Depth < 4 ? TU.bodyOf(Callee) : nullptr;
  return Code && llvm::all_of(
                     llvm::zip(Call->arguments(), Code->Function->parameters()),
                     [&](const auto &Pair) {
                       return std::get<0>(Pair)->IgnoreParenImpCasts() != E ||
                              llvm::all_of(Code->usesOf(std::get<1>(Pair)),
                                           [&](const Expr *Use) {
                                             return isOnlyAccessed(
                                                 TU, *Code, Use, Depth + 1);
                                           });
                     });
}

namespace {

/// The rewriting of one kernel, and of its declarations and launches.
class HeapBuffers {
public:
  HeapBuffers(Unit &TU, const Body &Kernel)
      : Fix(TU.Context), Written(writtenLaunchesOf(TU, Kernel.Function)),
        TU(TU), Kernel(Kernel) {}

  /// \p Bytes is the array's size in the largest instantiation.
  void move(const VarDecl *Var, int64_t Bytes);
  void rewriteCallers(StringRef Checker);

  Edits Fix;
  const WrittenLaunches Written;
  bool Escapes = false;

private:
  struct Buffer {
    std::string Name, Type, Bytes;
  };

  void rewriteLaunch(Site At, StringRef Checker, StringRef Arguments);

  Unit &TU;
  const Body &Kernel;
  std::vector<Buffer> Buffers;
  llvm::DenseMap<const DeclStmt *, std::vector<std::string>> Declarations;
};

} // namespace

void HeapBuffers::move(const VarDecl *Var, int64_t Bytes) {
  const DeclStmt *Declaration = Kernel.declarationOf(Var);
  const WrittenArray Shape(Var);
  const Names::Place Declared{Kernel.Function, Var->getLocation()};
  const auto Lengths = Shape.lengthsAt(TU, Declared);
  QualType Element = Var->getType();
  size_t Rank = 0;
  for (; const ArrayType *Array = TU.Context.getAsArrayType(Element); ++Rank)
    Element = Array->getElementType();
  const auto *List = dyn_cast_or_null<InitListExpr>(Var->getInit());
  const bool Zeroed =
      List && !anyStmt(List, [](const Stmt *S) {
        return !isa<InitListExpr, ImplicitCastExpr, ImplicitValueInitExpr>(S) &&
               !(isa<IntegerLiteral>(S) &&
                 cast<IntegerLiteral>(S)->getValue() == 0) &&
               !(isa<FloatingLiteral>(S) &&
                 cast<FloatingLiteral>(S)->getValue().isPosZero());
      });
  const bool Plain =
      Element->isDependentType() ||
      (Element.isTrivialType(TU.Context) && !Element.hasQualifiers());
  if (!Rank || !Lengths || Rank != Lengths->size() || !Declaration ||
      !isa<CompoundStmt>(Kernel.parent(Declaration)) || !Plain ||
      (List && !Zeroed) || Kernel.HasGoto ||
      !allUsesAreVisible(TU, Kernel, Var) || Var->hasAttrs())
    return Fix.withhold();

  const std::string Name = Var->getNameAsString(),
                    Type = Shape.elementAt(TU, Declared)
                               .value_or(Element.getAsString(
                                   TU.Context.getPrintingPolicy()));
  const std::string Stride =
                        unusedName(TU, Var->getLocation(), Name + "_stride"),
                    Count = llvm::join(*Lengths, " * ");
  for (const Expr *Use : Kernel.usesOf(Var)) {
    const auto Inner =
        Shape.lengthsAt(TU, {Kernel.Function, Use->getExprLoc()}, 1);
    if (!Inner)
      return Fix.withhold();
    Escapes |= !flatten(TU, Kernel, Use, *Inner, Stride, Fix);
  }
  // Only an instantiation shows what a template does with the elements.
  for (const Body *Instance : instancesOf(TU, Kernel))
    for (const VarDecl *Twin : Instance->Locals)
      if (Twin->getLocation() == Var->getLocation())
        for (const Expr *Use : Instance->usesOf(Twin))
          Escapes |= !hasPlainSubscripts(TU, *Instance, Use, Rank) ||
                     !isOnlyAccessed(TU, *Instance, elementOf(*Instance, Use));

  // A launch can spell the size only if its names mean the same there.
  auto IsSpellableAt = [&](const DeclContext *Scope, SourceLocation Loc) {
    return Shape.elementAt(TU, {Scope, Loc}) &&
           (!Scope->isFunctionOrMethod() || Shape.lengthsAt(TU, {Scope, Loc}));
  };
  const bool Spellable =
      !Var->getType()->isDependentType() &&
      llvm::all_of(Written.Declarations,
                   [&](const FunctionDecl *D) {
                     return IsSpellableAt(D->getDeclContext(),
                                          D->getLocation());
                   }) &&
      llvm::all_of(Written.Sites, [&](const auto &Site) {
        return IsSpellableAt(Site.first->Function, Site.second->getBeginLoc());
      });
  const Buffer &Made = Buffers.emplace_back(
      Buffer{unusedName(TU, Var->getLocation(), Name + "_buffer"),
             Spellable ? Type : "void",
             Spellable ? say("sizeof({0}) * {1}", Type, Count)
                       : say("size_t({0})", Bytes)});
  const std::string Break = "\n" + Fix.indentation(Declaration->getBeginLoc());
  std::string Text =
      say("// Interleaved: element i of a thread's '{0}' is at {0}[i * {1}].",
          Name, Stride) +
      Break;
  if (!Spellable)
    Text += say("static_assert(sizeof({0}) * {1} <= {2}, \"the launches "
                "allocate {2} bytes a thread\");",
                Type, Count, Bytes) +
            Break;
  Text += say("const size_t {0} = size_t(gridDim.x) * gridDim.y * gridDim.z * "
              "blockDim.x * blockDim.y * blockDim.z;",
              Stride) +
          Break;
  Text += say("{0} *const {1} = {2} +", Type, Name,
              Spellable ? Made.Name
                        : say("static_cast<{0} *>({1})", Type, Made.Name)) +
          Break;
  Text += "    ((size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + "
          "blockIdx.x) * (blockDim.x * blockDim.y * blockDim.z) +" +
          Break;
  Text += "    (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + "
          "threadIdx.x;";
  if (Zeroed)
    Text += Break + say("for (size_t {0}_at = 0; {0}_at < size_t(1) * {1}; "
                        "++{0}_at) {0}[{0}_at * {2}] = {{};",
                        Name, Count, Stride);
  std::vector<std::string> &Parts = Declarations[Declaration];
  Parts.push_back(Text);
  if (Var == *std::prev(Declaration->decl_end()))
    Fix.replace(Declaration->getSourceRange(), llvm::join(Parts, Break));
}

void HeapBuffers::rewriteCallers(StringRef Checker) {
  // A declaration is replaced whole, so all that it declares must have moved.
  for (const auto &[Declaration, Parts] : Declarations)
    if (Parts.size() != size_t(llvm::size(Declaration->decls())))
      Fix.withhold();
  std::vector<std::string> Parameters, Arguments;
  for (const Buffer &B : Buffers) {
    Parameters.push_back(B.Type + " *" + B.Name);
    Arguments.push_back(B.Name);
  }
  for (const FunctionDecl *Declaration : Written.Declarations) {
    const FunctionTypeLoc Signature = Declaration->getFunctionTypeLoc();
    if (!Signature ||
        Declaration->getMinRequiredArguments() != Declaration->getNumParams())
      return Fix.withhold();
    if (Declaration->param_empty())
      Fix.replace(Signature.getParensRange(),
                  "(" + llvm::join(Parameters, ", ") + ")");
    else
      appendToList(Signature.getRParenLoc(), false,
                   llvm::join(Parameters, ", "), Fix);
  }

  Fix.assumeNoOtherUsers(Kernel.Function);
  for (const auto &[In, Call] : Written.Sites)
    rewriteLaunch({In, Call}, Checker, llvm::join(Arguments, ", "));
}

void HeapBuffers::rewriteLaunch(Site At, StringRef Checker,
                                StringRef Arguments) {
  // A capture, above all, allows no allocation.
  if (runsOnDevice(At.In->Function) ||
      TU.get<Unstoppable>().holds(*At.In, At.At))
    return Fix.withhold();
  const auto *Call = cast<CUDAKernelCallExpr>(At.At);
  const std::optional<CheckedCall> Check =
      checkedCall(TU, At, "per-thread buffer", runtimeStatus(), Checker, Fix);

  // The shape is evaluated once, for the buffer and for the launch.
  const std::string Grid = unusedName(TU, Call->getEndLoc(), "launch_grid"),
                    Block = unusedName(TU, Call->getEndLoc(), "launch_block");
  std::vector<std::string> Before, After, Succeeded;
  if (Check)
    After.push_back(Check->statement("cudaGetLastError()"));
  for (const auto &[Name, Argument] :
       {std::pair(Grid, Call->getConfig()->getArg(0)),
        std::pair(Block, Call->getConfig()->getArg(1))}) {
    Before.push_back(say("const dim3 {0} = {1};", Name, Fix.text(Argument)));
    Fix.replace(Argument->getSourceRange(), Name);
  }
  for (const Buffer &B : Buffers) {
    Before.push_back(say("{0} *{1} = nullptr;", B.Type, B.Name));
    const std::string Allocate = say(
        "cudaMalloc(&{0}, {1} * {2}.x * {2}.y * {2}.z * {3}.x * {3}.y * {3}.z)",
        B.Name, B.Bytes, Grid, Block);
    if (Check)
      Before.push_back(Check->statement(Allocate));
    else
      Succeeded.push_back(Allocate + " == cudaSuccess");
    After.push_back(
        Check.value_or(CheckedCall()).statement(say("cudaFree({0})", B.Name)));
  }
  // With no checker, a failure stays in the last error, as a launch's does.
  if (!Check)
    Before.push_back(say("if ({0})", llvm::join(Succeeded, " && ")));
  appendToList(Call->getRParenLoc(), Call->getNumArgs() == 0, Arguments, Fix);
  Fix.surround(*At.In, Call, Before, After, /*OwnScope=*/true);
}

void suggestHeapBuffers(Unit &TU, const Sized &Object, ArrayRef<Sized> Large,
                        int64_t MaxHeapBytes, StringRef Checker, Finding &F) {
  auto Advise = [&](StringRef Why) {
    F.note(Object.Var->getLocation(),
           say("{0}; work on smaller pieces, or pass in scratch memory from "
               "'cudaMalloc' (device 'malloc' fails or is far slower)",
               Why));
  };
  if (!isKernel(Object.In))
    return Advise("it is not in the kernel itself");
  const Body &Kernel = *TU.bodyOf(patternOf(Object.In));
  HeapBuffers Rewrite(TU, Kernel);
  int64_t PerThread = 0;
  for (const VarDecl *Var : Kernel.Locals) {
    // Large is sorted, so this is the largest instantiation.
    const Sized *Instance = llvm::find_if(Large, [&](const Sized &S) {
      return S.Var->getLocation() == Var->getLocation();
    });
    if (Instance != Large.end() &&
        !isConstantTable(*TU.bodyOf(Instance->In), Instance->Var)) {
      Rewrite.move(Var, Instance->Bytes);
      PerThread =
          llvm::checkedAdd(PerThread, Instance->Bytes).value_or(INT64_MAX);
    }
  }
  if (Rewrite.Escapes)
    return Advise("its address is used, so it cannot be interleaved with other "
                  "threads' copies");

  std::optional<int64_t> Total;
  for (const Launch &L : TU.get<Pointers>().Launches)
    if (L.Kernel && patternOf(L.Kernel) == Kernel.Function && L.totalThreads())
      Total = std::max(
          Total, std::optional(llvm::checkedMul(PerThread, *L.totalThreads())
                                   .value_or(INT64_MAX)));
  if (Total > MaxHeapBytes)
    return Advise(
        say("a heap buffer for all the launched threads would take {0}",
            bytes(*Total)));
  const WrittenLaunches &Written = Rewrite.Written;
  if (Written.UsedOtherwise || Written.Sites.empty())
    return Advise("not all of the kernel's launches can be rewritten");
  Rewrite.rewriteCallers(Checker);
  F.suggest(say("use a heap buffer of {0}, interleaved by thread{1}",
                Total ? bytes(*Total)
                      : bytes(PerThread) + " for each launched thread",
                Written.MayHaveUnseenCallers
                    ? "; launches in other files must change too"
                    : ""),
            Rewrite.Fix);
}

} // namespace clang::tidy::cuda
