//===--- HostStreams.cpp - The order of work on the GPU -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/host/HostRun.h"

namespace clang::tidy::cuda {

static constexpr size_t MaxPending = 32;

/// Whether waiting for one stream surely says nothing of the other.
bool HostRun::areIndependent(const Value &Stream, const Value &Other) const {
  if (StreamsLinked)
    return false;
  if (Stream.isNull() || Other.isNull())
    return Plan.PerThreadStreams
               ? Streams.contains(Stream.Target) ||
                     Streams.contains(Other.Target)
               : Streams.lookup(Stream.Target) || Streams.lookup(Other.Target);
  return Stream.Target != Other.Target && Streams.contains(Stream.Target) &&
         Streams.contains(Other.Target);
}

void HostRun::synchronize(const Value &Stream) {
  llvm::erase_if(Now.Pending, [&](const Transfer &T) {
    return !areIndependent(Stream, T.Stream);
  });
}

void HostRun::synchronizeDevice() {
  llvm::erase_if(Now.Pending, [&](const Transfer &T) {
    return StreamsLinked || !T.Device.constant() || !Now.Device.constant() ||
           T.Device.same(Now.Device);
  });
}

/// Work in the legacy stream comes after that of all blocking streams, so
/// whatever waits for it waits for theirs.
void HostRun::enqueue(const Value &Stream) {
  if (Stream.isNull() && !Plan.PerThreadStreams)
    for (Transfer &T : Now.Pending)
      if (Streams.contains(T.Stream.Target) &&
          !areIndependent(Stream, T.Stream))
        T.Stream = Stream;
}

void HostRun::addPending(Transfer Work) {
  Work.Device = Now.Device;
  if (!Work.Buffer.Target->Blurred && Now.Pending.size() < MaxPending)
    Now.Pending.push_back(Work);
}

/// Follows "API synchronization behavior" in the runtime's reference.
void HostRun::orderCopy(const Copy &Fact, const Value &To, const Value &From,
                        const Value &Stream) {
  const Api &Row = *Fact.Call;
  auto IsOnDevice = [](const Pointer &P) {
    return P.space() == Space::Device || P.space() == Space::Symbol;
  };
  enqueue(Stream);
  if (Row.Stream < 0) {
    const bool StaysOnDevice =
        Row.Memory == Space::Device || Fact.Kind == Direction::DeviceToDevice ||
        (IsOnDevice(Fact.To) &&
         (Row.Does == Role::Fill || IsOnDevice(Fact.From)));
    // On an H200, one that involves managed memory does wait.
    if (!StaysOnDevice || Fact.To.space() == Space::Managed ||
        Fact.From.space() == Space::Managed)
      synchronize(Stream);
    return;
  }
  // A copy within the host, or into pageable memory, returns when it is done.
  if (Fact.Kind == Direction::HostToHost ||
      (isHost(Fact.To.space()) && isHost(Fact.From.space())) ||
      (isPageable(Fact.To.space()) && !To.Target->Registered))
    return synchronize(Stream);
  for (const auto &[Buffer, Writes] :
       {std::pair(To, true), std::pair(From, false)})
    if (Buffer.Target &&
        (Buffer.Target->Where == Space::Pinned ||
         Buffer.Target->Where == Space::Managed || Buffer.Target->Registered))
      addPending({Buffer, Row.Pitched ? Term(1) : Fact.Bytes, Stream,
                  Fact.Where, Writes, /*ByKernel=*/false});
}

} // namespace clang::tidy::cuda
