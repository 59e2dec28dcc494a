//===--- Footprint.cpp - Memory that a kernel needs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/resources/Footprint.h"
#include "analysis/cuda/Api.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

static constexpr unsigned MaxCallDepth = 2000;
/// What 255 registers hold.
static constexpr int64_t RegisterBytes = 1020;

static int64_t saturatingAdd(int64_t A, int64_t B) {
  return A > INT64_MAX - B ? INT64_MAX : A + B;
}

const Sized *FrameSize::largest() const {
  return Objects.empty()
             ? nullptr
             : &*std::ranges::max_element(Objects, {}, &Sized::Bytes);
}

Footprints::Footprints(Unit &TU) : TU(TU) {
  llvm::copy_if(TU.functions(), std::back_inserter(Kernels),
                [](const Body *Code) { return isKernel(Code->Function); });
}

std::vector<Sized> Footprints::objectsOf(const Body &Code) {
  std::vector<Sized> Objects;
  llvm::DenseSet<const ValueDecl *> Used;
  auto Consider = [&](const VarDecl *Var) {
    const QualType Type = Var->getType();
    if (!Var->hasLocalStorage() || isShared(Var) ||
        !(Type->isArrayType() || Type->isRecordType()))
      return;
    if (Used.empty())
      for (const Body::Reference &Ref : Code.References)
        if (Ref.Live)
          Used.insert(Ref.To);
    // The compiler drops a variable that no live code uses.
    const bool Kept = Used.contains(Var) || !Code.Lambdas.empty() ||
                      !runsOnDevice(Code.Function);
    if (const auto Bytes = sizeOf(TU.Context, Type); Bytes && Kept)
      Objects.push_back({Var, Code.Function, *Bytes});
  };
  llvm::for_each(Code.Locals, Consider);
  return Objects;
}

FrameSize Footprints::frameOf(const Body &Code, ArrayRef<Sized> Objects) {
  if (Objects.size() < 2)
    return {Objects.empty() ? 0 : Objects.front().Bytes, Objects.vec()};
  // The peak is at some declaration: all the objects whose scopes hold it.
  llvm::DenseMap<const VarDecl *, const Sized *> ByVariable;
  for (const Sized &Object : Objects)
    ByVariable[Object.Var] = &Object;
  auto Peak = [&](auto &Self, const Stmt *S) -> FrameSize {
    FrameSize Own, Inner;
    for (const Stmt *Child : S->children()) {
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Child)) {
        for (const Decl *D : Declarations->decls())
          if (const Sized *Object = ByVariable.lookup(dyn_cast<VarDecl>(D))) {
            Own.Bytes = saturatingAdd(Own.Bytes, Object->Bytes);
            Own.Objects.push_back(*Object);
          }
      } else if (Child && !isa<Expr>(Child)) {
        if (FrameSize Nested = Self(Self, Child); Nested.Bytes > Inner.Bytes)
          Inner = std::move(Nested);
      }
    }
    Own.Bytes = saturatingAdd(Own.Bytes, Inner.Bytes);
    llvm::append_range(Own.Objects, Inner.Objects);
    return Own;
  };
  return Code.TooDeep ? FrameSize() : Peak(Peak, Code.Function->getBody());
}

const FrameSize &Footprints::deepestChain(const Body &Code) {
  // A recursive call finds the empty entry, and so counts its frame once.
  auto [Entry, IsNew] = Chains.try_emplace(&Code);
  if (!IsNew || ChainDepth > MaxCallDepth ||
      (Code.isOtherSideOf(true) && !isKernel(Code.Function)))
    return Entry->second;
  const llvm::SaveAndRestore Deeper(ChainDepth, ChainDepth + 1);
  std::vector<Sized> Objects = objectsOf(Code);
  // Small objects, and tiles that fit, live in registers.
  llvm::erase_if(Objects, [&](const Sized &Object) {
    return Object.Bytes <= RegisterBytes &&
           llvm::none_of(Code.usesOf(Object.Var), [&](const Expr *Use) {
             const auto *Subscript =
                 dyn_cast_or_null<ArraySubscriptExpr>(Code.user(Use));
             // An index that is read from memory cannot be unrolled away.
             return Subscript &&
                    anyStmt(Subscript->getIdx(), [&](const Stmt *S) {
                      return isa<ArraySubscriptExpr>(S) ||
                             (isa<DeclRefExpr>(S) &&
                              isa_and_nonnull<ParmVarDecl>(
                                  variableOf(cast<Expr>(S))));
                    });
           });
  });
  FrameSize Frame = frameOf(Code, Objects);
  const FrameSize *Deepest = nullptr;
  for (const Body::Call &Call : Code.Calls)
    if (const Body *Callee = Call.Live && !isKernel(Call.Callee)
                                 ? TU.userBodyOf(Call.Callee)
                                 : nullptr)
      if (const FrameSize &Chain = deepestChain(*Callee);
          !Deepest || Chain.Bytes > Deepest->Bytes)
        Deepest = &Chain;
  if (Deepest) {
    Frame.Bytes = saturatingAdd(Frame.Bytes, Deepest->Bytes);
    llvm::append_range(Frame.Objects, Deepest->Objects);
  }
  return Entry->second = std::move(Frame);
}

/// Whether \p Function belongs to a library that keeps `__shared__` storage.
static bool mayHoldShared(const FunctionDecl *Function) {
  return !isLibrary(Function) ||
         !llvm::is_contained({"", "std", "cuda", "nvcuda", "thrust"},
                             outerNamespace(Function));
}

void Footprints::reach(const Body &Code, Footprint &Into,
                       llvm::DenseSet<const Decl *> &Seen, unsigned Depth) {
  Into.Functions.push_back(&Code);
  for (const Body::Reference &Ref : Code.References) {
    const auto *Var = dyn_cast<VarDecl>(Ref.To);
    if (!Ref.Live || !Var || !Var->hasAttrs() || !isShared(Var) ||
        !Seen.insert(Var->getCanonicalDecl()).second)
      continue;
    // From sm_80 on, cooperative groups leaves this scratch space unused.
    const auto Own = TU.Compiled.Parsed;
    if (Own && Own->Version >= 80 &&
        nameOf(Var->getType()->getAsRecordDecl()) == "block_tile_memory")
      continue;
    if (Var->hasExternalStorage())
      Into.DynamicShared = Var;
    else if (const auto Bytes = sizeOf(TU.Context, Var->getType()))
      Into.Shared.push_back({Var, Code.Function, *Bytes});
  }
  for (const Body::Call &Call : Code.Calls) {
    Into.SkipsBarrier |= !Call.Live && intrinsicOf(nameOf(Call.Callee)) ==
                                           Intrinsic::BlockBarrier;
    if (!Call.Live || !Call.Callee || isKernel(Call.Callee))
      continue;
    const StringRef Name = nameOf(Call.Callee);
    Into.HasBarrier |=
        Name == "sync" || intrinsicOf(Name) == Intrinsic::BlockBarrier;
    if (Depth < MaxCallDepth &&
        Seen.insert(Call.Callee->getCanonicalDecl()).second &&
        mayHoldShared(Call.Callee))
      if (const Body *Callee = TU.bodyOf(Call.Callee)) {
        Into.ReachedBy[Callee->Function] = {&Code, Call.Site};
        reach(*Callee, Into, Seen, Depth + 1);
      }
  }
}

/// nvcc emits a scope's own variables before those of the scopes within it, and
/// ptxas places each in turn at its alignment.
static void layOutShared(Unit &TU, Footprint &Kernel) {
  const SourceManager &SM = TU.Context.getSourceManager();
  llvm::DenseMap<const VarDecl *, SourceLocation> Scopes;
  for (const Sized &Variable : Kernel.Shared) {
    const Body *Owner = Kernel.Shared.size() > 1
                            ? TU.bodyOf(dyn_cast_or_null<FunctionDecl>(
                                  Variable.Var->getParentFunctionOrMethod()))
                            : nullptr;
    const DeclStmt *Declaration =
        Owner ? Owner->declarationOf(Variable.Var) : nullptr;
    const Stmt *Scope = Declaration ? Owner->parent(Declaration) : nullptr;
    Scopes[Variable.Var] =
        Scope ? Scope->getBeginLoc() : Variable.Var->getLocation();
  }
  std::ranges::stable_sort(Kernel.Shared, [&](const Sized &A, const Sized &B) {
    return Scopes[A.Var] != Scopes[B.Var]
               ? SM.isBeforeInTranslationUnit(Scopes[A.Var], Scopes[B.Var])
               : SM.isBeforeInTranslationUnit(A.Var->getLocation(),
                                              B.Var->getLocation());
  });
  for (const Sized &Variable : Kernel.Shared) {
    const llvm::Align Alignment(std::max<int64_t>(
        TU.Context.getTypeAlignInChars(Variable.Var->getType()).getQuantity(),
        Variable.Var->getMaxAlignment() / 8));
    Kernel.SharedBytes = saturatingAdd(
        Kernel.SharedBytes,
        saturatingAdd(Variable.Bytes,
                      llvm::offsetToAlignment(Kernel.SharedBytes, Alignment)));
  }
}

const Footprint *Footprints::of(const FunctionDecl *Kernel) {
  const Body *Code = TU.userBodyOf(Kernel);
  if (!Code)
    return nullptr;
  auto [Entry, IsNew] = Cache.try_emplace(Code);
  Footprint &Result = Entry->second;
  if (!IsNew)
    return &Result;
  llvm::DenseSet<const Decl *> Seen;
  reach(*Code, Result, Seen, 0);
  layOutShared(TU, Result);
  Result.Local = deepestChain(*Code);
  for (const ParmVarDecl *Parameter : Code->Function->parameters())
    if (const auto Bytes = sizeOf(TU.Context, Parameter->getType()))
      Result.ParameterBytes = saturatingAdd(
          *Bytes,
          llvm::alignTo(Result.ParameterBytes,
                        TU.Context.getTypeAlignInChars(Parameter->getType())
                            .getQuantity()));
  return &Result;
}

std::optional<int64_t> launchBoundOf(const FunctionDecl *Kernel) {
  const auto *Bounds =
      Kernel->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  const auto Threads =
      Bounds ? constantOf(Kernel->getASTContext(), Bounds->getMaxThreads())
             : std::nullopt;
  return Threads > 0 ? Threads : std::nullopt;
}

} // namespace clang::tidy::cuda
