//===--- BlockRun.h - One block of threads, in step -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_KERNEL_BLOCKRUN_H
#define CUDA_TIDY_ANALYSIS_KERNEL_BLOCKRUN_H

#include "analysis/kernel/SharedLog.h"
#include "analysis/kernel/Valuation.h"

namespace clang::tidy::cuda {

/// Runs a kernel for all the threads of one block at once.
class BlockRun : public Machine {
public:
  BlockRun(Unit &TU, Arena &Objects, ThreadFacts &Facts, Scenario When,
           Valuation &Sizes, bool LastBlock);

  void run(const Body &Kernel, const HostView &Host);
  uint64_t steps() const { return Steps; }

  bool ReadsBlockIndex = false;
  /// The host's objects that were written.
  llvm::SmallSetVector<Object *, 4> Written;

private:
  void onAccess(const Value &Address, int64_t Size, AccessKind Kind,
                const Expr *E, const Value &Stored) override;
  std::optional<Value> callLibrary(Invocation &Call) override;
  void onUnknownCall(const Invocation &Call) override;
  bool shouldEnter(const Body &Callee, const Invocation &Call) override {
    return true;
  }
  void describeGlobal(Object &O, const VarDecl *Var) override;
  Value readUnknown(const Value &Address, QualType Type,
                    const ValueDecl *Storage) override;
  Term import(const Term &Number, QualType Type) override;
  void onAssembly(const GCCAsmStmt *S) override;
  void onCompare(const BinaryOperator *E, const Term &L,
                 const Term &R) override;
  void onSkippedIterations(bool MayWait) override;
  void onCounterOverflow(const Expr *Test) override;
  void onStatement(const Stmt *S) override;
  void onReturn(bool FromRoot) override;
  void onNoReturn() override;

  Value bindParameter(const ParmVarDecl *Parameter, const Value *Given);
  std::optional<Value> callGroup(Invocation &Call);
  void checkBounds(const Value &Address, int64_t Size, bool Writes,
                   const Expr *E);
  void barrier(const Expr *E);
  /// Something that may order any accesses, in ways that we don't follow.
  void fence();
  void finish();
  bool isFromHost(const Object &O) const { return O.Id < FirstOwnObject; }
  bool allRunningAreHere() const;
  ThreadId threadId(size_t Lane) const;
  Scenario scenario(GuessSet Guesses) const;
  Term linearId() const;

  /// A comparison that some threads passed with both sides equal.
  struct LooseGuard {
    const BinaryOperator *Test;
    Term Equal, Bound;
    /// What the block's first thread compared.
    int64_t First;
  };
  struct PartialBarrier {
    DivergentBarrier Fact;
    Term Mask;
  };

  ThreadFacts &Facts;
  const Scenario When;
  Valuation &Sizes;
  const llvm::DenseMap<const VarDecl *, Object *> *HostGlobals = nullptr;
  /// The host's objects for the managed variables that the kernel names.
  llvm::DenseMap<const Object *, Object *> Twins;
  size_t Threads;
  unsigned FirstOwnObject;
  Term ThreadIdx[3], BlockIdx[3];
  Term Returned = 0;
  SharedLog Log;
  SmallVector<std::pair<const ParmVarDecl *, Term>, 8> Counts;
  SmallVector<LooseGuard, 4> Guards;
  std::vector<PartialBarrier> Partial;
  llvm::DenseSet<std::pair<const Expr *, const Object *>> Seen;
  llvm::DenseSet<const Object *> Parameters;
  /// The last barrier that threads had left before, up to a stale read.
  Occurrence LastBarrier;
  bool MayHaveLeft = false, Unordered = false, Abandoned = false;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_KERNEL_BLOCKRUN_H
