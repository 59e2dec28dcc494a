//===--- HeapBuffer.cpp - Moving per-thread arrays ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/HeapBuffer.h"
#include "analysis/ast/Storage.h"
#include "analysis/host/Pointers.h"
#include "checks/fixes/ArrayRewrite.h"
#include "checks/fixes/CheckedCall.h"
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

namespace {

/// The rewriting of one kernel, and of its declarations and launches.
class HeapBuffers {
public:
  HeapBuffers(Unit &TU, const Body &Kernel)
      : Fix(TU.Context), TU(TU), Kernel(Kernel) {}

  /// \p Bytes is the array's size in the largest instantiation.
  void move(const VarDecl *Var, int64_t Bytes);
  void rewriteCallers(const WrittenLaunches &Written, StringRef Checker);

  Edits Fix;
  bool Escapes = false;

private:
  struct Buffer {
    std::string Name, Type, Bytes;
  };

  Unit &TU;
  const Body &Kernel;
  std::vector<Buffer> Buffers;
  llvm::DenseMap<const DeclStmt *, std::vector<std::string>> Declarations;
};

} // namespace

void HeapBuffers::move(const VarDecl *Var, int64_t Bytes) {
  const DeclStmt *Declaration = Kernel.declarationOf(Var);
  const std::vector<std::string> Lengths = arrayLengths(Kernel, Var, Fix);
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
  if (!Rank || Rank != Lengths.size() || !Declaration ||
      !isa<CompoundStmt>(Kernel.parent(Declaration)) || !Plain ||
      (List && !Zeroed) || Kernel.HasGoto || !allUsesAreVisible(Kernel, Var))
    return Fix.withhold();

  const std::string Name = Var->getNameAsString(),
                    Type = Element.getAsString(TU.Context.getPrintingPolicy());
  const std::string Stride =
                        unusedName(TU, Var->getLocation(), Name + "_stride"),
                    Count = llvm::join(Lengths, " * ");
  for (const Expr *Use : Kernel.usesOf(Var)) {
    const Expr *Whole =
        flatten(Kernel, Use, ArrayRef(Lengths).drop_front(), Stride, Fix);
    const auto *Unary =
        Whole ? dyn_cast_or_null<UnaryOperator>(Kernel.user(Whole)) : nullptr;
    Escapes |= !Whole || (Unary && Unary->getOpcode() == UO_AddrOf);
  }

  // The launch can spell the size only if the kernel's own names are not in it.
  const bool Spellable =
      Element->isBuiltinType() && !Element->isDependentType() &&
      isa<BuiltinType>(Element.getTypePtr()) &&
      llvm::none_of(Count, [](char C) { return isLowercase(C); }) &&
      !Var->getType()->isDependentType() &&
      llvm::none_of(Kernel.Locals, [&](const VarDecl *Local) {
        return StringRef(Count).contains(nameOf(Local));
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

void HeapBuffers::rewriteCallers(const WrittenLaunches &Written,
                                 StringRef Checker) {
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

  for (const auto &[In, Call] : Written.Sites) {
    const CheckedCall Check =
        checkedCall(TU, *In, Call->getEndLoc(), "per-thread buffer",
                    runtimeStatus(), Checker, Fix);
    // The shape is evaluated once, for the buffer and for the launch.
    const std::string Grid = unusedName(TU, Call->getEndLoc(), "launch_grid"),
                      Block = unusedName(TU, Call->getEndLoc(), "launch_block");
    std::vector<std::string> Before,
        After{Check.statement("cudaGetLastError()")};
    for (const auto &[Name, Argument] :
         {std::pair(Grid, Call->getConfig()->getArg(0)),
          std::pair(Block, Call->getConfig()->getArg(1))}) {
      Before.push_back(say("const dim3 {0} = {1};", Name, Fix.text(Argument)));
      Fix.replace(Argument->getSourceRange(), Name);
    }
    for (const Buffer &B : Buffers) {
      Before.push_back(say("{0} *{1} = nullptr;", B.Type, B.Name));
      Before.push_back(
          Check.statement(say("cudaMalloc(&{0}, {1} * {2}.x * {2}.y * {2}.z * "
                              "{3}.x * {3}.y * {3}.z)",
                              B.Name, B.Bytes, Grid, Block)));
      After.push_back(Check.statement(say("cudaFree({0})", B.Name)));
    }
    appendToList(Call->getRParenLoc(), Call->getNumArgs() == 0,
                 llvm::join(Arguments, ", "), Fix);
    Fix.surround(*In, Call, Before, After, /*OwnScope=*/true);
  }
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
  const WrittenLaunches Written = writtenLaunchesOf(TU, Kernel.Function);
  if (Written.UsedOtherwise || Written.Sites.empty())
    return Advise("not all of the kernel's launches can be rewritten");
  Rewrite.rewriteCallers(Written, Checker);
  F.suggest(say("use a heap buffer of {0}, interleaved by thread{1}",
                Total ? bytes(*Total)
                      : bytes(PerThread) + " for each launched thread",
                Written.MayHaveUnseenCallers
                    ? "; launches in other files must change too"
                    : ""),
            Rewrite.Fix);
}

} // namespace clang::tidy::cuda
