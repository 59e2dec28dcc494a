//===--- Machine.h - Runs code on abstract values ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ENGINE_MACHINE_H
#define CUDA_TIDY_ANALYSIS_ENGINE_MACHINE_H

#include "analysis/ast/Unit.h"
#include "analysis/engine/Memory.h"
#include <map>

namespace clang::tidy::cuda {

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// A call whose arguments have been evaluated.
struct Invocation {
  const Expr *Site = nullptr;
  const FunctionDecl *Callee = nullptr;
  std::optional<Value> This;
  /// A reference or a class object is given by its address.
  SmallVector<Value, 6> Args;
  ArrayRef<const Expr *> Written;
  /// Where a result of class type goes.
  Value Result;
  Value arg(int Index) const {
    return Index >= 0 && size_t(Index) < Args.size() ? Args[Index] : Value();
  }
  const Expr *written(int Index) const {
    return Index >= 0 && size_t(Index) < Written.size() ? Written[Index]
                                                        : nullptr;
  }
};

/// Follows a function and its callees in execution order. Both sides of an
/// undecided branch are run and joined, so what stays known holds on every
/// path; loops run a few times and are then widened. One machine serves the
/// host and a block of GPU threads, whose values are vectors and whose paths
/// are masks.
///
/// An expression evaluates to its value, or to an address if it is a glvalue or
/// of class type.
class Machine {
public:
  Machine(Unit &TU, Arena &Objects, bool OnDevice);
  virtual ~Machine() = default;

protected:
  // What a client sees, and what it decides.
  virtual void onAccess(const Value &Address, int64_t Size, AccessKind Kind,
                        const Expr *E, const Value &Stored) = 0;
  /// Gives the meaning of a library call, or nothing to treat it as unknown.
  virtual std::optional<Value> callLibrary(Invocation &Call) = 0;
  virtual void onUnknownCall(const Invocation &Call) = 0;
  virtual bool shouldEnter(const Body &Callee, const Invocation &Call) = 0;
  /// Sets the space and extent of a variable that has no automatic storage.
  virtual void describeGlobal(Object &O, const VarDecl *Var) = 0;
  virtual Value readUnknown(const Value &Address, QualType Type,
                            const ValueDecl *Storage);
  /// Adapts a number that comes from memory filled before this run.
  virtual Term import(const Term &Number, QualType Type) { return Number; }
  /// Whether what an unknown \p Call stores in its arguments is the user's
  /// input.
  virtual bool readsInput(const Invocation &Call) { return false; }
  virtual void onLaunch(const CUDAKernelCallExpr *E, Invocation &Call) {}
  virtual void onRelease(const Value &Pointer, Family By, const Expr *E) {}
  virtual void onVariableArray(const VarDecl *Var, const Term &Bytes) {}
  virtual void onLibraryDestructor(const Value &This,
                                   const CXXRecordDecl *Class) {}
  virtual void onAssembly(const GCCAsmStmt *S) {}
  virtual void onCompare(const BinaryOperator *E, const Term &L,
                         const Term &R) {}
  /// Iterations were left out, of a loop that \p MayWait at a barrier.
  virtual void onSkippedIterations(bool MayWait) {}
  /// A 32-bit counter would have to pass its limit for the loop to end.
  virtual void onCounterOverflow(const Expr *Test) {}
  virtual void onStatement(const Stmt *S) {}
  virtual void onReturn(bool FromRoot) {}
  virtual void onNoReturn() { stop(); }

  // Memory: MachineMemory.cpp.
  Value temporary(QualType Type, const Expr *Origin = nullptr);
  Value unknownOf(QualType Type, bool IsInput = false);
  /// A number of which nothing is known, not even that threads agree on it.
  Term anyNumber() const {
    return Term::unknown(OnDevice ? Uniformity::Unknown : Uniformity::Uniform);
  }
  /// Reads and writes without telling onAccess.
  Value peek(const Value &Address, QualType Type,
             const ValueDecl *Storage = nullptr);
  void poke(const Value &Address, int64_t Size, const Value &V);
  Value load(const Value &Address, QualType Type, const Expr *E);
  void store(const Value &Address, QualType Type, const Value &V,
             const Expr *E);
  /// Copies what is known of \p Bytes bytes, without telling onAccess.
  void copyContents(const Value &To, const Value &From, const Term &Bytes);
  void copyObject(const Value &To, const Value &From, QualType Type,
                  const Expr *E);
  void forget(const Value &Address, const Term &Bytes = {});
  /// Forgets what unseen code could change through \p Pointer.
  void escape(const Value &Pointer, bool ToConst = false);
  Value variable(const VarDecl *Var);
  Value field(const Value &Base, const FieldDecl *Field);
  int64_t bytesOf(QualType Type) const {
    return sizeOf(Context, Type).value_or(0);
  }

  // Paths: MachinePaths.cpp.
  /// Continues where \p Condition holds, and returns the state where it
  /// doesn't.
  State split(Term Condition);
  State branch(const Expr *Condition);
  void merge(State &Into, State From, bool Widen = false);
  Value choose(const Expr *Condition, llvm::function_ref<Value()> Then,
               llvm::function_ref<Value()> Else);
  Term truthOf(const Value &V);
  void stop();
  /// Whether \p Test holds for a thread that is here, of those that \p T has.
  bool anyActive(const Term &T, llvm::function_ref<bool(size_t)> Test) const;

  // Expressions: MachineExpr.cpp and MachineOperators.cpp.
  Value evaluate(const Expr *E);
  /// Initialises the object of type \p Type at \p Address.
  void initialize(const Value &Address, QualType Type, const Expr *E);
  IntType intTypeOf(QualType Type) const;

  // Calls: MachineCall.cpp.
  Value invoke(Invocation &Call);
  Value enter(const Body &Callee, Invocation &Call);
  Value callUnknown(Invocation &Call);
  void destroy(const Value &Address, QualType Type, SourceLocation Loc);
  /// The value of a scalar argument, whether passed by value or by reference.
  Value scalarArg(const Invocation &Call, unsigned Index);
  Occurrence here(const Expr *E) const { return {E, Via}; }
  const Body &running() const { return *Top->Code; }
  /// Notes that the function that the run began with is not followed in full.
  void giveUp(Shortfall Why) { Objects.Shortfalls.try_emplace(Root, Why); }

  Unit &TU;
  ASTContext &Context;
  Arena &Objects;
  const bool OnDevice;
  State Now;
  const Trail *Via = nullptr;
  /// Work done so far. It bounds the run, so that results never depend on time.
  uint64_t Steps = 0, MaxSteps = 0;
  bool outOfSteps() const { return Steps > MaxSteps || Objects.isFull(); }
  llvm::DenseMap<const VarDecl *, Object *> Globals;
  std::vector<Object *> MutableGlobals;

private:
  struct Cleanup {
    Value Address;
    QualType Type;
    SourceLocation Loc;
  };
  /// Where `break` or `continue` leads.
  struct JumpTarget {
    State Arrived;
    size_t Cleanups;
    unsigned Jumps = 0;
  };
  struct Frame {
    const Body *Code;
    llvm::SmallDenseMap<const ValueDecl *, Value, 8> Variables;
    llvm::SmallDenseMap<const OpaqueValueExpr *, Value, 2> Opaque;
    Value This, Result;
    State Returned;
    SmallVector<Cleanup, 2> Cleanups;
    SmallVector<JumpTarget *, 4> Breaks, Continues;
    std::map<const LabelDecl *, State> Labels;
    /// How often each label was jumped to.
    llvm::SmallDenseMap<const LabelDecl *, unsigned, 1> Gotos;
    unsigned Leaves = 0;
    bool IsRoot = false;
  };
  struct Loop;
  struct Join;

  Value global(const VarDecl *Var);
  Value blur(const Value &A, const Value &B);
  Value joinValues(const Value &A, const Value &B, Join &How);
  Contents joinContents(const Object &O, const Contents *A, const Contents *B,
                        Join &How);
  const PathConstraint *constrain(const PathConstraint *Outer, Term Condition,
                                  bool Holds);
  const PathConstraint *joinConstraints(const PathConstraint *A,
                                        const PathConstraint *B);
  /// Grows whenever a path leaves the construct being run.
  unsigned departures() const;

  Value dispatch(const Expr *E);
  Value read(const Expr *E);
  Value evaluateCast(const CastExpr *E);
  Value evaluateUnary(const UnaryOperator *E);
  Value evaluateBinary(const BinaryOperator *E);
  Value evaluateNew(const CXXNewExpr *E);
  Value evaluateSizeOf(const UnaryExprOrTypeTraitExpr *E);
  Value evaluateOther(const Expr *E);
  Value arithmetic(BinaryOperatorKind Kind, const Value &L, const Value &R,
                   QualType LeftType, QualType RightType, const Expr *E);
  Term integerArithmetic(BinaryOperatorKind Kind, const Term &L, const Term &R,
                         QualType Type, const Expr *E);
  Value advance(const Value &Pointer, QualType PointerType, const Term &Count);

  void initializeAggregate(const Value &Address, QualType Type,
                           ArrayRef<Expr *> Parts,
                           const FieldDecl *UnionMember);
  Value base(const Value &Derived, const CXXRecordDecl *Class,
             QualType BaseType, int Sign = 1);

  Value call(const CallExpr *E, const Value &Result);
  void construct(const CXXConstructExpr *E, const Value &Address);
  void evaluateArguments(Invocation &Call, ArrayRef<const Expr *> Arguments);
  void destroyArguments(const Invocation &Call);
  void bindCaptures(const CXXMethodDecl *Operator);
  void runInitializers(const CXXConstructorDecl *Constructor);

  // MachineLibrary.cpp.
  std::optional<Value> callCommon(Invocation &Call);
  /// Reads and writes the numbers that a library function takes by reference.
  void accessOperands(const Invocation &Call);

  void run(const Stmt *S);
  void dispatch(const Stmt *S);
  void runSequence(ArrayRef<Stmt *> Statements);
  void runTry(const CXXTryStmt *S);
  void runHandler(const CXXCatchStmt *Handler, State Thrown);
  /// Notes that an exception may leave from here.
  void mayThrow();
  void runBlock(const CompoundStmt *Block);
  void runSwitch(const SwitchStmt *S);
  void runReturn(const ReturnStmt *S);
  void declare(const VarDecl *Var);
  void unwind(size_t Depth);
  void jump(JumpTarget &To);

  void runLoop(const Stmt *S, const Stmt *Declaration, const Expr *Condition,
               const Stmt *LoopBody, const Expr *Step);
  void runGotoLoop(ArrayRef<Stmt *> Region);
  void repeat(Loop &L);
  void iterate(Loop &L, bool Test);
  bool skipToLastIteration(Loop &L);
  void widen(Loop &L, const State &Previous);

  Frame *Top = nullptr;
  const FunctionDecl *Root = nullptr;
  /// What the handlers of the innermost `try` may find.
  State *Unwound = nullptr;
  unsigned CallDepth = 0, LoopDepth = 0, Nesting = 0, Stops = 0;
  std::deque<PathConstraint> Constraints;
  std::map<std::tuple<unsigned, int64_t, unsigned>, Value> Inputs;
  llvm::DenseMap<const Object *, Term> NonNull;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ENGINE_MACHINE_H
