//===--- SharedLog.cpp - Who touched shared memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/SharedLog.h"

namespace clang::tidy::cuda {

/// No GPU has more shared memory than this.
static constexpr int64_t MaxOffset = 256 * KiB;

/// Whether one run of the kernel can take both paths.
static bool areCompatible(const PathConstraint *A, const PathConstraint *B) {
  if (!A || !B)
    return true;
  if (A->Depth < B->Depth)
    std::swap(A, B);
  while (A->Depth > B->Depth)
    A = A->Outer;
  return A == B;
}

void SharedLog::conflict(const Object *Target, Touch Earlier, int16_t Thread) {
  if (Earlier.Thread < 0 || Earlier.Thread == Thread)
    return;
  const Entry &Before = Accesses[Earlier.Index], &After = Accesses.back();
  if (Before.Phase != After.Phase ||
      !areCompatible(Before.Constraints, After.Constraints))
    return;
  // A test of data that threads have in common may single one of them out.
  if (Before.Constraints && Before.Constraints == After.Constraints &&
      Before.Constraints->Widest == Uniformity::ByAnyData)
    return;
  // Which threads share a slot depends on the shape of the block.
  if (BlockGuessed && Before.Kind == AccessKind::Write &&
      After.Kind == AccessKind::Write)
    return;
  // Two loads that fill a tile may overlap at its edge, with the same data.
  if (Before.StoresData && After.StoresData &&
      Before.Where.At != After.Where.At)
    return;
  // Within a warp, only a value that is passed on with no precaution counts.
  if (Earlier.Thread / WarpSize == Thread / WarpSize &&
      (TrustsWarps || Before.WarpPhase != After.WarpPhase || Before.Volatile ||
       After.Volatile || Before.Kind == AccessKind::Read))
    return;
  if (Reported.insert({Before.Where.At, After.Where.At}).second)
    Found.push_back({Target,
                     {{},
                      Target->Name,
                      Before.Where,
                      After.Where,
                      Before.Kind != AccessKind::Read,
                      After.Kind != AccessKind::Read,
                      Earlier.Thread,
                      Thread}});
}

void SharedLog::visit(const Access &A, Array &Into, Slot &S, int16_t Thread) {
  const Touch Mine{Thread, static_cast<uint32_t>(Accesses.size() - 1)};
  if (A.Kind == AccessKind::Read) {
    conflict(A.Target, S.Write, Thread);
    // A counter that is read both before and after its updates is being polled.
    if (S.Reads[0].Thread < 0 || Accesses[S.Reads[0].Index].Phase != Phase ||
        S.Reads[0].Index > S.Atomic.Index)
      conflict(A.Target, S.Atomic, Thread);
    if (S.OwedBy >= 0 && !Stale && !Into.UnseenWrites && !A.Route.Constraints)
      Stale = {A.Where, Thread, S.OwedBy};
    // Two readers from different warps are enough to meet any writer.
    const bool Current =
        S.Reads[0].Thread >= 0 && Accesses[S.Reads[0].Index].Phase == Phase;
    if (!Current)
      S.Reads[0] = Mine;
    else if (S.Reads[0].Thread / WarpSize != Thread / WarpSize)
      S.Reads[1] = Mine;
    return;
  }
  S.OwedBy = Nobody;
  if (A.Kind == AccessKind::Write && S.Write.Thread != Nobody &&
      S.Write.Index == Mine.Index) {
    // Several threads in one statement: harmless if they store one value.
    Into.Untrusted |= BlockGuessed && A.Offset.kind() == Op::Lanes;
    const bool Differ =
        S.Write.Thread >= 0 &&
        (!A.Route.Constraints ||
         A.Route.Constraints->Widest == Uniformity::Uniform) &&
        (A.Stored.uniformity() == Uniformity::ByData ||
         (A.Stored.isConcrete() &&
          A.Stored.lane(Thread) != A.Stored.lane(S.Write.Thread)));
    if (Differ)
      conflict(A.Target, S.Write, Thread);
    else
      S.Write.Thread = Several;
    return;
  }
  // A constant that every thread stores is a flag.
  if (A.Kind == AccessKind::Atomic || !A.Stored.constant() ||
      A.Offset.laneCount() > 1 || !A.Route.Mask.is(1)) {
    conflict(A.Target, S.Write, Thread);
    if (A.Kind == AccessKind::Write)
      for (const Touch &Other : {S.Reads[0], S.Reads[1], S.Atomic})
        conflict(A.Target, Other, Thread);
  }
  (A.Kind == AccessKind::Atomic ? S.Atomic : S.Write) = Mine;
}

void SharedLog::record(const Access &A, const Term &Returned) {
  Array &Into = Arrays[A.Target];
  // Under a condition on data, some input makes any one thread take the branch.
  const bool Certain = A.Offset.isConcrete() && A.Size > 0 &&
                       (!A.Route.Constraints ||
                        A.Route.Constraints->Widest != Uniformity::Unknown);
  if (!Into.Granule)
    Into.Granule = A.Size % 4 ? 1 : 4;
  if (!Certain || A.Size % Into.Granule || A.Size > 64) {
    Into.UnseenWrites |= A.Kind != AccessKind::Read;
    return;
  }
  Into.UnseenWrites |= A.Route.Constraints && A.Kind != AccessKind::Read;
  Accesses.push_back({A.Where, A.Route.Constraints, A.Kind, Phase, WarpPhase,
                      A.Volatile, isGlobalData(A.Stored.uniformity())});
  auto ForEachSlot = [&](size_t Thread, auto Visit) {
    const int64_t Offset = A.Offset.lane(Thread);
    if (Offset < 0 || Offset > MaxOffset)
      return;
    const size_t End = (Offset + A.Size) / Into.Granule;
    if (Into.Slots.size() < End)
      Into.Slots.resize(End);
    for (size_t I = Offset / Into.Granule; I < End; ++I)
      Visit(Into.Slots[I]);
  };
  for (size_t Thread = 0; Thread < Threads; ++Thread)
    if (A.Route.Mask.lane(Thread))
      ForEachSlot(Thread, [&](Slot &S) { visit(A, Into, S, Thread); });
  if (A.Kind == AccessKind::Write && !Returned.is(0))
    for (size_t Thread = 0; Thread < Threads; ++Thread)
      if (Returned.lane(Thread))
        ForEachSlot(Thread, [&](Slot &S) {
          if (S.Write.Thread == Nobody ||
              (Accesses[S.Write.Index].Where.At == A.Where.At &&
               Accesses[S.Write.Index].Phase != Phase))
            S.OwedBy = Thread;
        });
}

void SharedLog::noteUnseenWrites() {
  for (auto &Known : Arrays)
    Known.second.UnseenWrites = true;
}

std::vector<Race> SharedLog::races() const {
  std::vector<Race> Trusted;
  for (const auto &[Target, Conflict] : Found)
    if (!Arrays.at(Target).Untrusted)
      Trusted.push_back(Conflict);
  return Trusted;
}

} // namespace clang::tidy::cuda
