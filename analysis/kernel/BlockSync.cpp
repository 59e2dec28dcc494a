//===--- BlockSync.cpp - Barriers and intrinsics --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/BlockRun.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

bool BlockRun::allRunningAreHere() const {
  return Term::apply(Op::Or, Now.Route.Mask, Returned).is(1);
}

void BlockRun::onStatement(const Stmt *S) {
  const bool MayDiffer = Now.Route.Constraints &&
                         Now.Route.Constraints->Widest != Uniformity::Uniform;
  if (MayDiffer || !Now.Route.Mask.is(1))
    Facts.Divergent.insert(S->getBeginLoc());
}

void BlockRun::onReturn(bool FromRoot) {
  if (Now.Route.Constraints &&
      Now.Route.Constraints->Widest != Uniformity::Uniform)
    MayHaveLeft |= FromRoot;
  else if (FromRoot && !Now.Route.Constraints)
    Returned = Term::apply(Op::Or, Returned, Now.Route.Mask);
  else if (FromRoot && !allRunningAreHere())
    MayHaveLeft = true;
}

void BlockRun::onNoReturn() {
  // A trap that we surely reach means that the scenario breaks a precondition.
  if (!Now.Route.Constraints) {
    giveUp(Shortfall::Trap);
    Abandoned = true;
    MaxSteps = 0;
    stop();
  }
}

void BlockRun::onSkippedIterations(bool MayWait) {
  Log.noteUnseenWrites();
  if (MayWait)
    Log.blockBarrier();
}

void BlockRun::fence() {
  Log.blockBarrier();
  Log.noteUnseenWrites();
  Unordered |= !allRunningAreHere();
}

void BlockRun::barrier(const Expr *E) {
  Log.blockBarrier();
  if (!Log.Stale && !Returned.is(0))
    LastBarrier = here(E);
  if (MayHaveLeft || (Now.Route.Guesses & WildGuess))
    return;
  DivergentBarrier Fact{scenario(Now.Route.Guesses), here(E)};
  const Uniformity Condition = Now.Route.Constraints
                                   ? Now.Route.Constraints->Widest
                                   : Uniformity::Uniform;
  if (isGlobalData(Condition) && Seen.insert({E, nullptr}).second)
    Facts.Barriers.push_back(Fact);
  if (Condition != Uniformity::Uniform || allRunningAreHere())
    return;
  for (size_t Lane = Threads; Lane--;) {
    if (Now.Route.Mask.lane(Lane))
      Fact.Arrives = threadId(Lane);
    else if (!Returned.lane(Lane))
      Fact.Absent = threadId(Lane);
  }
  Partial.push_back({Fact, Now.Route.Mask});
}

void BlockRun::finish() {
  if (Abandoned)
    return;
  // Whole warps that wait at different barriers are a producer and a consumer.
  auto SplitsAWarp = [&](const PartialBarrier &B) {
    for (size_t Lane = 0; Lane < Threads; ++Lane)
      if (!B.Mask.lane(Lane) != !B.Mask.lane(Lane - Lane % WarpSize))
        return true;
    return false;
  };
  const bool Paired = llvm::any_of(Partial, [&](const PartialBarrier &B) {
    return Term::apply(Op::And, B.Mask, Partial.front().Mask).is(0);
  });
  const bool Specialised = (Paired || Unordered || outOfSteps()) &&
                           llvm::none_of(Partial, SplitsAWarp);
  if (!Specialised)
    for (const PartialBarrier &B : Partial)
      if (Seen.insert({B.Fact.Barrier.At, nullptr}).second)
        Facts.Barriers.push_back(B.Fact);
  if (Log.Stale && LastBarrier && !MayHaveLeft && !Sizes.BlockGuessed &&
      When.Launched && !(Returned.Guesses & WildGuess) &&
      !(Sizes.GridGuesses & WildGuess))
    Facts.Barriers.push_back({scenario(Sizes.GridGuesses), LastBarrier,
                              threadId(Log.Stale->Reader),
                              threadId(Log.Stale->Writer), Log.Stale->Read});
  if (Paired || Unordered)
    return;
  for (Race &Found : Log.races()) {
    Found.When = scenario(0);
    Facts.Races.push_back(Found);
  }
}

void BlockRun::onAssembly(const GCCAsmStmt *S) {
  const std::string Text = S->getAsmString();
  for (StringRef Word :
       {"bar", "cp.async", "shared", "fence", "wgmma", "tcgen"})
    if (StringRef(Text).contains(Word))
      return fence();
  if (StringRef(Text).contains("sync"))
    Log.warpBarrier();
  if (StringRef(Text).contains("trap") || StringRef(Text).contains("exit"))
    onNoReturn();
}

void BlockRun::onUnknownCall(const Invocation &Call) {
  if (!Call.Callee || !isLibrary(Call.Callee) ||
      llvm::is_contained({"cub", "cuda", "cooperative_groups"},
                         outerNamespace(Call.Callee)))
    fence();
  else if (outerNamespace(Call.Callee) == "nvcuda")
    Log.warpBarrier();
  if (llvm::any_of(Call.Args,
                   [](const Value &V) {
                     return V.Target && V.Target->Where == Space::Shared;
                   }) ||
      (Call.This && Call.This->Target &&
       Call.This->Target->Where == Space::Shared))
    Log.noteUnseenWrites();
}

std::optional<Value> BlockRun::callGroup(Invocation &Call) {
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
  Term Size = Term::unknown(Uniformity::Unknown), Rank = Size;
  const Term PerBlock = Sizes.Block[0] * Sizes.Block[1] * Sizes.Block[2];
  if (IsBlock) {
    Size = PerBlock;
    Rank = linearId();
  } else if (Kind == "grid_group") {
    ReadsBlockIndex = true;
    Size = PerBlock * Sizes.Grid[0] * Sizes.Grid[1] * Sizes.Grid[2];
    Rank = ((BlockIdx[2] * Sizes.Grid[1] + BlockIdx[1]) * Sizes.Grid[0] +
            BlockIdx[0]) *
               PerBlock +
           linearId();
  } else if (const auto *Tile =
                 dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
             Tile && Kind == "thread_block_tile") {
    Size = Tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
    Rank = Term::apply(Op::Rem, linearId(), Size);
    if (Name == "meta_group_rank" && Size.is(WarpSize))
      return Term::apply(Op::Div, linearId(), Size);
    if (Name == "meta_group_size" && Size.is(WarpSize))
      return Term::apply(Op::Div, PerBlock, Size);
  }
  if (Name == "thread_rank")
    return Rank;
  if (Name == "size" || Name == "num_threads")
    return Size;
  if (Name.starts_with("meta_group"))
    return Term::unknown(Uniformity::Unknown);
  if (IsBlock && Call.Result.Target) {
    ReadsBlockIndex |= Name == "group_index";
    const Term *Axes = Name == "thread_index"  ? ThreadIdx
                       : Name == "group_index" ? BlockIdx
                       : Name == "group_dim" || Name == "dim_threads"
                           ? Sizes.Block
                           : nullptr;
    for (int64_t Axis = 0; Axes && Axis < 3; ++Axis)
      poke(Call.Result.plus(4 * Axis), 4, Axes[Axis]);
    if (Axes)
      return Call.Result;
  }
  if (IsBlock && Name == "sync")
    barrier(Call.Site);
  else if (Kind == "coalesced_group" ||
           (Kind == "thread_block_tile" && Size.constant() <= WarpSize))
    Log.warpBarrier();
  else
    return std::nullopt;
  return Term::unknown(Uniformity::Unknown);
}

std::optional<Value> BlockRun::callLibrary(Invocation &Call) {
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
    barrier(Call.Site);
    return Value();
  case Intrinsic::WarpBarrier:
    Log.warpBarrier();
    for (const Value &Argument : Call.Args)
      escape(Argument);
    break;
  case Intrinsic::Fence:
    fence();
    break;
  case Intrinsic::Atomic:
    onAccess(Call.Args[0], bytesOf(Pointee), AccessKind::Atomic, Place,
             Call.arg(1));
    break;
  case Intrinsic::Load:
    if (Call.Result.Target)
      copyObject(Call.Result, Call.Args[0], Pointee, Place);
    return Call.Result.Target ? Call.Result
                              : load(Call.Args[0], Pointee, Place);
  case Intrinsic::Store:
    store(Call.Args[0], Pointee, Term::unknown(Uniformity::Unknown), Place);
    break;
  case Intrinsic::Multiply:
    return (Call.arg(0).Number * Call.arg(1).Number)
        .convert(intTypeOf(Call.Callee->getReturnType()));
  case Intrinsic::Trap:
    onNoReturn();
    break;
  case Intrinsic::Other:
    return std::nullopt;
  }
  return Term::unknown(Uniformity::Unknown);
}

} // namespace clang::tidy::cuda
