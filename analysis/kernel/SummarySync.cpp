//===--- SummarySync.cpp - Barriers, groups and intrinsics ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/SummaryRun.h"

namespace clang::tidy::cuda {

void SummaryRun::onAssembly(const GCCAsmStmt *S) {
  const std::string Text = S->getAsmString();
  auto Has = [&](std::initializer_list<StringRef> Words) {
    return llvm::any_of(
        Words, [&](StringRef Word) { return StringRef(Text).contains(Word); });
  };
  Result.WritesUnseen |= Has({"st.", "atom.", "red.", "cp."});
  if (Has({"bar", "cp.async", "shared", "fence", "wgmma", "tcgen"}))
    add(Step::Order);
  else if (Has({"sync"}))
    add(Step::WarpBarrier);
  else if (Has({"trap"}))
    add(Step::Trap);
  else if (Has({"exit"}))
    add(Step::Order);
}

void SummaryRun::onUnknownCall(const Invocation &Call) {
  if (!Call.Callee || !isLibrary(Call.Callee) ||
      llvm::is_contained({"cub", "cuda", "cooperative_groups"},
                         outerNamespace(Call.Callee))) {
    add(Step::Order);
    Result.WritesUnseen = true;
  } else if (outerNamespace(Call.Callee) == "nvcuda") {
    add(Step::WarpBarrier);
  }
  SmallVector<Value, 8> Reached(Call.Args.begin(), Call.Args.end());
  if (Call.This)
    Reached.push_back(*Call.This);
  for (const Value &V : Reached) {
    if (!V.Target || V.Target->Where == Space::Local)
      continue;
    Result.WritesUnseen |= V.Target->Where != Space::Shared;
    if (V.Target->Where == Space::Shared)
      onAccess(V.plus(Term()), 0, AccessKind::Write, Call.Site, {});
  }
}

std::optional<Value> SummaryRun::callGroup(Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  // A block carries a mark, which survives its conversion to a thread_group.
  constexpr int64_t BlockMark = 1;
  if (Name == "this_thread_block")
    poke(Call.Result, 8, Term(BlockMark));
  if (llvm::is_contained({"this_thread_block", "this_grid", "tiled_partition",
                          "coalesced_threads"},
                         Name) ||
      isa<CXXConstructorDecl, CXXConversionDecl>(Call.Callee))
    return Call.Result;
  const auto *Written = dyn_cast_or_null<CallExpr>(Call.Site);
  const auto *Member =
      Written
          ? dyn_cast<MemberExpr>(Written->getCallee()->IgnoreParenImpCasts())
          : nullptr;
  const Expr *Subject = Member ? Member->getBase() : Call.written(0);
  const CXXRecordDecl *Group =
      Subject ? Subject->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
              : nullptr;
  const StringRef Kind = nameOf(Group);
  const bool IsBlock =
      Kind == "thread_block" ||
      (Kind == "thread_group" &&
       peek(Call.This.value_or(Call.arg(0)), Context.LongLongTy)
           .Number.is(BlockMark));
  auto Volume = [](const auto &Dim) { return Dim[0] * Dim[1] * Dim[2]; };
  auto Linear = [](const auto &Index, const auto &Dim) {
    return (Index[2] * Dim[1] + Index[1]) * Dim[0] + Index[0];
  };
  const Term PerBlock = Volume(Result.BlockDim),
             InBlock = Linear(Result.ThreadIdx, Result.BlockDim);
  Term Size, Rank;
  if (IsBlock) {
    Size = PerBlock;
    Rank = InBlock;
  } else if (Kind == "grid_group") {
    Size = PerBlock * Volume(Result.GridDim);
    Rank = Linear(Result.BlockIdx, Result.GridDim) * PerBlock + InBlock;
  } else if (const auto *Tile =
                 dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
             Tile && Kind == "thread_block_tile") {
    Size = Tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
    Rank = Term::apply(Op::Rem, InBlock, Size);
    if (Name == "meta_group_rank" && Size.is(WarpSize))
      return Term::apply(Op::Div, InBlock, Size);
    if (Name == "meta_group_size" && Size.is(WarpSize))
      return Term::apply(Op::Div, PerBlock, Size);
  }
  if (Name == "thread_rank")
    return Rank;
  if (Name == "size" || Name == "num_threads")
    return Size;
  if (Name.starts_with("meta_group"))
    return Value();
  if (IsBlock && Call.Result.Target) {
    const auto *Axes = Name == "thread_index"  ? &Result.ThreadIdx
                       : Name == "group_index" ? &Result.BlockIdx
                       : Name == "group_dim" || Name == "dim_threads"
                           ? &Result.BlockDim
                           : nullptr;
    for (int64_t Axis = 0; Axes && Axis < 3; ++Axis)
      poke(Call.Result.plus(4 * Axis), 4, (*Axes)[Axis]);
    if (Axes)
      return Call.Result;
  }
  if (IsBlock && Name == "sync")
    add(Step::Barrier, Call.Site);
  else if (Kind == "coalesced_group" ||
           (Kind == "thread_block_tile" && Size.constant() <= WarpSize))
    add(Step::WarpBarrier);
  else
    return std::nullopt;
  return Value();
}

std::optional<Value> SummaryRun::callLibrary(Invocation &Call) {
  if (outerNamespace(Call.Callee) == "cooperative_groups")
    return callGroup(Call);
  const Expr *First = Call.written(0);
  const QualType Pointee =
      First ? First->getType()->getPointeeType() : QualType();
  // Findings point at `a[i]`, not at `&a[i]`.
  const Expr *Place = First && operandOf(First, UO_AddrOf)
                          ? operandOf(First, UO_AddrOf)
                          : First;
  const Intrinsic Kind =
      Call.This ? Intrinsic::Other : intrinsicOf(nameOf(Call.Callee));
  if (Pointee.isNull() && (Kind == Intrinsic::Atomic ||
                           Kind == Intrinsic::Load || Kind == Intrinsic::Store))
    return std::nullopt;
  switch (Kind) {
  case Intrinsic::BlockBarrier:
    add(Step::Barrier, Call.Site);
    // Whatever it counts, all threads get the same answer.
    return opaque(Result.Steps.size(), Context.IntTy, 0);
  // A fence makes no thread wait, but old code passes values in a warp by one.
  case Intrinsic::Fence:
  case Intrinsic::WarpBarrier:
    add(Step::WarpBarrier);
    for (const Value &Argument : Call.Args)
      escape(Argument);
    break;
  case Intrinsic::OtherBarrier:
    add(Step::Order);
    break;
  case Intrinsic::AsyncCopy:
    if (const Object *To = Call.arg(0).Target;
        To && To->Where == Space::Shared) {
      onAccess(Call.arg(0), Call.arg(2).Number.constant().value_or(0),
               AccessKind::Write, Place, {});
      Result.Steps.back().Is = Step::AsyncCopy;
    }
    break;
  case Intrinsic::Commit:
    add(Step::Commit);
    break;
  case Intrinsic::AsyncWait:
    if (const auto Spared = Call.arg(0).Number.constant())
      add(Step::AsyncWait).Size = *Spared;
    else
      add(Step::Order);
    break;
  case Intrinsic::Atomic:
    onAccess(Call.Args[0], bytesOf(Pointee), AccessKind::Atomic, Place, {});
    return polled();
  case Intrinsic::Load:
    if (Call.Result.Target)
      copyObject(Call.Result, Call.Args[0], Pointee, Place);
    return Call.Result.Target ? Call.Result
                              : load(Call.Args[0], Pointee, Place);
  case Intrinsic::Store:
    store(Call.Args[0], Pointee, {}, Place);
    break;
  case Intrinsic::Multiply:
    return Term::apply(Op::Mul, Call.arg(0).Number, Call.arg(1).Number,
                       intTypeOf(Call.Callee->getReturnType()));
  case Intrinsic::Trap:
    onNoReturn();
    break;
  case Intrinsic::Other:
    return std::nullopt;
  }
  return Value();
}

} // namespace clang::tidy::cuda
