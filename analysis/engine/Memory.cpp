//===--- Memory.cpp - What a program's memory holds -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Memory.h"

namespace clang::tidy::cuda {

Value Value::plus(const Term &Bytes) const {
  Value Result = *this;
  Result.Number = Number + Bytes;
  return Result;
}

static unsigned digit(unsigned Id, unsigned Level) {
  return (Id >> (Store::Bits * (Store::Levels - 1 - Level))) &
         ((1 << Store::Bits) - 1);
}

const Contents *Store::find(const Object &O) const {
  const Node *At = Root.get();
  for (unsigned Level = 0; At && Level < Levels; ++Level)
    At = At->Children[digit(O.Id, Level)].get();
  return At && At->Leaf ? At->Leaf.get() : O.Initial.get();
}

Store::Node &Store::own(llvm::IntrusiveRefCntPtr<Node> &Slot) {
  if (!Slot)
    Slot = new Node;
  else if (Slot.useCount() > 1)
    Slot = new Node(*Slot);
  return *Slot;
}

Contents &Store::edit(const Object &O) {
  Node *At = &own(Root);
  for (unsigned Level = 0; Level < Levels; ++Level)
    At = &own(At->Children[digit(O.Id, Level)]);
  if (!At->Leaf)
    At->Leaf = O.Initial ? new Contents(*O.Initial) : new Contents;
  else if (At->Leaf.useCount() > 1)
    At->Leaf = new Contents(*At->Leaf);
  return *At->Leaf;
}

void Store::join(
    llvm::IntrusiveRefCntPtr<Node> &Mine, const Node *Theirs, unsigned Level,
    unsigned Id,
    llvm::function_ref<Contents(unsigned, const Contents *, const Contents *)>
        Merge) {
  if (Mine.get() == Theirs)
    return;
  Node &Here = own(Mine);
  if (Level == Levels) {
    const Contents *Other = Theirs ? Theirs->Leaf.get() : nullptr;
    if (Here.Leaf.get() != Other)
      Here.Leaf = new Contents(Merge(Id, Here.Leaf.get(), Other));
    return;
  }
  for (unsigned I = 0; I < Here.Children.size(); ++I)
    join(Here.Children[I], Theirs ? Theirs->Children[I].get() : nullptr,
         Level + 1, Id << Bits | I, Merge);
}

void Store::join(
    const Store &Other,
    llvm::function_ref<Contents(unsigned, const Contents *, const Contents *)>
        Merge) {
  join(Root, Other.Root.get(), 0, 0, Merge);
}

void Store::drain(llvm::function_ref<void(unsigned Id)> Visit) {
  std::exchange(*this, {}).join(
      {}, [&](unsigned Id, const Contents *, const Contents *) {
        Visit(Id);
        return Contents();
      });
}

void Arena::restart() { Current.clear(); }

Object &Arena::create(Space Where) {
  Object &Made = Objects.emplace_back();
  Made.Id = Current.size();
  Made.Where = Where;
  Current.push_back(&Made);
  return Made;
}

} // namespace clang::tidy::cuda
