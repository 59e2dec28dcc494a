//===--- MachineLibrary.cpp - Library calls on either side ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/engine/Machine.h"

namespace clang::tidy::cuda {

/// A library class that stands for a number, such as `__half2`.
static bool isNumberClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const StringRef Name = nameOf(Class);
  return (Name.starts_with("__half") || Name.starts_with("__nv_bfloat16") ||
          Name.starts_with("__nv_fp") || Name == "complex") &&
         isLibrary(Class);
}

void Machine::accessOperands(const Invocation &Call) {
  const OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
  const bool Assigns = CXXOperatorCallExpr::isAssignmentOp(Operator) ||
                       Operator == OO_PlusPlus || Operator == OO_MinusMinus;
  auto Access = [&](const Value &Address, const Expr *E, AccessKind Kind) {
    onAccess(Address, bytesOf(E->getType()), Kind, E->IgnoreParenImpCasts(),
             {});
  };
  const auto *Written = dyn_cast_or_null<CXXOperatorCallExpr>(Call.Site);
  const auto *Member = dyn_cast_or_null<CXXMemberCallExpr>(Call.Site);
  const Expr *Subject = Written  ? Written->getArg(0)
                        : Member ? Member->getImplicitObjectArgument()
                                 : nullptr;
  const bool Changes = Assigns && Subject && isNumberClass(Subject->getType());
  const Value Self = Call.This.value_or(Call.arg(0));
  if (Changes ? Operator != OO_Equal
              : Call.This && Subject && isNumberClass(Subject->getType()) &&
                    cast<CXXMethodDecl>(Call.Callee)->isConst())
    Access(Self, Subject, AccessKind::Read);
  for (auto [Address, Argument] : llvm::zip(Call.Args, Call.Written))
    if (const QualType Type = Argument->getType();
        Argument->isGLValue() && Type.isConstQualified() &&
        (isNumberClass(Type) ||
         (Type->isArithmeticType() && outerNamespace(Call.Callee) == "std")))
      Access(Address, Argument, AccessKind::Read);
  if (Changes)
    Access(Self, Subject, AccessKind::Write);
}

/// The library functions that mean the same on the host and on the device.
/// Library bodies are never entered, so it cannot matter which were parsed.
std::optional<Value> Machine::callCommon(Invocation &Call) {
  const FunctionDecl *Callee = Call.Callee;
  const StringRef Name = nameOf(Callee);
  const size_t Count = Call.Args.size();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
      Method && Call.This) {
    const StringRef Class = nameOf(Method->getParent());
    if (const auto *Test =
            Class == "type_info"
                ? dyn_cast_or_null<CXXOperatorCallExpr>(Call.Site)
                : nullptr;
        Test && Test->getNumArgs() == 2) {
      const auto *L = dyn_cast<CXXTypeidExpr>(
                     Test->getArg(0)->IgnoreParenImpCasts()),
                 *R = dyn_cast<CXXTypeidExpr>(
                     Test->getArg(1)->IgnoreParenImpCasts());
      if (L && R && L->isTypeOperand() && R->isTypeOperand())
        return Term(Context.hasSameType(L->getTypeOperand(Context),
                                        R->getTypeOperand(Context)) ==
                    (Test->getOperator() == OO_EqualEqual));
    }
    if (Class == "dim3" && isa<CXXConstructorDecl>(Method) && Count == 3) {
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        poke(Call.This->plus(4 * Axis), 4, Call.Args[Axis]);
      return Value();
    }
    if ((Class == "dim3" || Class.starts_with("__cuda_builtin_")) &&
        (isa<CXXConversionDecl>(Method)
             ? Count == 0
             : isa<CXXConstructorDecl>(Method) && Count == 1)) {
      copyContents(Count ? *Call.This : Call.Result,
                   Count ? Call.Args[0] : *Call.This, 12);
      return Call.Result;
    }
    const auto *Array =
        dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
    if (Class == "array" && Array && Array->getTemplateArgs().size() == 2 &&
        Array->getTemplateArgs()[0].getKind() == TemplateArgument::Type &&
        Array->getTemplateArgs()[1].getKind() == TemplateArgument::Integral) {
      if (Name == "data")
        return *Call.This;
      if (Name == "size")
        return Term(Array->getTemplateArgs()[1].getAsIntegral().getExtValue());
      if (Name == "at" || Method->getOverloadedOperator() == OO_Subscript)
        return Call.This->plus(
            Call.arg(0).Number *
            bytesOf(Array->getTemplateArgs()[0].getAsType()));
    }
    return std::nullopt;
  }
  if (!Call.Site)
    return std::nullopt;
  const QualType Type = Call.Site->getType();
  if (const RecordDecl *Vector = Type->getAsRecordDecl();
      Vector && Call.Result.Target &&
      Name == ("make_" + nameOf(Vector)).str() &&
      Count == Vector->getNumFields()) {
    for (auto [Field, Part] : llvm::zip(Vector->fields(), Call.Args))
      poke(field(Call.Result, Field), bytesOf(Field->getType()), Part);
    return Call.Result;
  }
  if (Count == 1 && llvm::is_contained({"abs", "labs", "llabs"}, Name) &&
      Type->isSignedIntegerType())
    return Term::apply(Op::Max, Call.Args[0].Number,
                       Term(0) - Call.Args[0].Number);
  if ((Count == 1 &&
       llvm::is_contained(
           {"move", "forward", "as_const", "addressof", "launder"}, Name)) ||
      Name == "__builtin_expect" || Name == "__builtin_assume_aligned")
    return Call.arg(0);
  if (Count == 2 && llvm::is_contained({"min", "max", "umin", "umax"}, Name) &&
      Type->isIntegerType()) {
    const Term L = scalarArg(Call, 0).Number, R = scalarArg(Call, 1).Number;
    const IntType Int = intTypeOf(Type);
    Value Result = Term::apply(Name.ends_with("min") ? Op::Min : Op::Max,
                               L.convert(Int), R.convert(Int), Int);
    if (!Call.Site->isGLValue())
      return Result;
    const Value Address = temporary(Type);
    poke(Address, bytesOf(Type), Result);
    return Address;
  }
  if (Count == 2 && Name == "swap" && Call.Written[0]->isGLValue() &&
      Call.Written[0]->getType()->isScalarType()) {
    const Value First = scalarArg(Call, 0), Second = scalarArg(Call, 1);
    store(Call.Args[0], Call.Written[0]->getType(), Second, Call.Written[0]);
    store(Call.Args[1], Call.Written[1]->getType(), First, Call.Written[1]);
    return Value();
  }
  const Term &First = Count ? Call.Args[0].Number : Term();
  if (Count == 1 && (Name == "ceil" || Name == "ceilf") && !OnDevice)
    return First.kind() == Op::Ratio
               ? Term::apply(Op::Div, First.left() + First.right() - 1,
                             First.right())
               : First;
  if (Count == 2 && Name == "ceil_div")
    return Term::apply(Op::Div, First + Call.Args[1].Number - 1,
                       Call.Args[1].Number);
  if (Count == 0 && Callee->isConstexpr())
    if (auto Number = constantOf(Context, Call.Site))
      return Term(*Number);
  return std::nullopt;
}

} // namespace clang::tidy::cuda
