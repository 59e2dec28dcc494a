//===--- Memory.h - What a program's memory holds ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ENGINE_MEMORY_H
#define CUDA_TIDY_ANALYSIS_ENGINE_MEMORY_H

#include "analysis/cuda/Api.h"
#include "analysis/engine/Shortfall.h"
#include "analysis/symbolic/Term.h"
#include "llvm/ADT/MapVector.h"
#include <array>
#include <deque>

namespace clang::tidy::cuda {

/// The calls that led to a point, innermost first.
struct Trail {
  SourceLocation Loc;
  const Expr *Call; ///< Null for an implicit destructor.
  const FunctionDecl *Callee;
  const Trail *Outer;
};

/// An expression in one calling context.
struct Occurrence {
  const Expr *At = nullptr;
  const Trail *Via = nullptr;
  explicit operator bool() const { return At; }
};

struct Object;

/// A number, or a pointer: Number bytes into Target.
struct Value {
  Term Number;
  Object *Target = nullptr;
  const FunctionDecl *Function = nullptr;
  bool MaybeNull = false;

  Value() = default;
  Value(Term Number, Object *Target = nullptr)
      : Number(std::move(Number)), Target(Target) {}
  bool isNull() const { return !Target && !Function && Number.is(0); }
  Value plus(const Term &Bytes) const;
};

/// What is known of one object at one point.
struct Contents : llvm::RefCountedBase<Contents> {
  struct Cell {
    int64_t Offset, Size;
    Value Held;
  };
  SmallVector<Cell, 1> Cells;
  /// Stands for the pointers stored at unknown offsets.
  Value AnyPointer;
  /// Changes whenever the bytes outside Cells may have; 0 until then.
  unsigned Epoch = 0;
  Occurrence Freed;
  /// It was page-locked, and is no longer.
  bool Unregistered = false;
  /// The element type of the buffer that was last copied here.
  QualType FilledWith;
};

/// A variable, a temporary or an allocation.
struct Object {
  unsigned Id = 0;
  Space Where = Space::Unknown;
  Family From = Family::None;
  Term Extent;
  /// What it was declared or allocated to hold.
  QualType Element;
  /// The variable, or the pointer that first held the allocation.
  const NamedDecl *Name = nullptr;
  Occurrence Origin;
  const Expr *SizeArgument = nullptr;
  bool IsVariable = false;
  /// Created in sight, so what was never stored is undefined and not an input.
  bool Fresh = false;
  /// One of several objects, so it has no lifetime or contents of its own.
  bool Blurred = false;
  /// It existed before the run began.
  bool IsInput = false;
  bool Registered = false;
  /// It was allocated in a stream's order.
  bool StreamOrdered = false;
  bool DynamicShared = false;
  /// Where a pointer to it was first stored, and whether it was stored
  /// elsewhere.
  std::optional<std::pair<unsigned, int64_t>> Holder;
  bool Aliased = false;
  /// The contents of a constant before anything touches it.
  llvm::IntrusiveRefCntPtr<Contents> Initial;
};

/// The contents of all objects. A copy shares everything until it is written,
/// so forking and joining cost only what the branches changed.
class Store {
public:
  const Contents *find(const Object &O) const;
  Contents &edit(const Object &O);
  /// Calls \p Merge for each object whose contents may differ from \p Other's,
  /// and keeps the result.
  void join(const Store &Other,
            llvm::function_ref<Contents(unsigned Id, const Contents *,
                                        const Contents *)>
                Merge);

  static constexpr unsigned Bits = 3, Levels = 7;

private:
  struct Node : llvm::RefCountedBase<Node> {
    std::array<llvm::IntrusiveRefCntPtr<Node>, 1 << Bits> Children;
    llvm::IntrusiveRefCntPtr<Contents> Leaf;
  };
  static Node &own(llvm::IntrusiveRefCntPtr<Node> &Slot);
  static void join(
      llvm::IntrusiveRefCntPtr<Node> &Mine, const Node *Theirs, unsigned Level,
      unsigned Id,
      llvm::function_ref<Contents(unsigned, const Contents *, const Contents *)>
          Merge);

  llvm::IntrusiveRefCntPtr<Node> Root;
};

/// A condition that could not be decided, and the side that a path took.
struct PathConstraint {
  Term Condition;
  bool Holds;
  const PathConstraint *Outer;
  unsigned Depth;
  /// The least uniformity of this condition and the outer ones.
  Uniformity Widest;
};

/// How control reached a point.
struct Path {
  /// Non-zero for the threads that are here.
  Term Mask = 1;
  const PathConstraint *Constraints = nullptr;
  /// The trial values that decided conditions on the way.
  GuessSet Guesses = 0;
};

/// Work on the GPU that uses host-visible memory and has not been waited for.
struct Transfer {
  Value Buffer;
  Term Bytes;
  Value Stream;
  Occurrence Started;
  bool Writes, ByKernel;
  /// An event may have been recorded behind it.
  bool HasEvent = false;
  Term Device;
};

struct State {
  bool Live = false;
  Path Route;
  Store Memory;
  SmallVector<Transfer, 0> Pending;
  /// The current device.
  Term Device;
};

/// Owns what values point to. It outlives the runs, for the facts' sake.
class Arena {
public:
  /// Numbers objects from zero again, for a run that shares no state.
  void restart();
  Object &create(Space Where);
  Object &byId(unsigned Id) { return *Current[Id]; }
  size_t mark() const { return Current.size(); }
  /// Destroys the objects created since \p Mark.
  void release(size_t Mark);
  bool isFull() const {
    return Current.size() >> (Store::Bits * Store::Levels - 1);
  }
  Term symbol(bool IsInput = false) { return Term::symbol(++Counter, IsInput); }
  unsigned epoch() { return ++Counter; }
  const Trail *trail(Trail Step) { return &Trails.emplace_back(Step); }

  /// The first reason that each function was not followed in full.
  llvm::MapVector<const FunctionDecl *, Shortfall> Shortfalls;

private:
  std::deque<Object> Objects;
  std::vector<Object *> Current;
  std::deque<Trail> Trails;
  unsigned Counter = 0;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ENGINE_MEMORY_H
