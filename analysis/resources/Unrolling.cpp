//===--- Unrolling.cpp - How much code forced unrolling makes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/resources/Unrolling.h"
#include "analysis/cuda/Api.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/MathExtras.h"

namespace clang::tidy::cuda {

/// nvcc ignores the pragma on a loop whose weight would grow past this.
static constexpr int64_t CompilerGivesUp = 32768;

/// The trip count of `for (i = a; i < b; i += c)` with constant a, b and c.
static std::optional<int64_t> tripCount(const ASTContext &Context,
                                        const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const auto *Test =
      For && For->getCond()
          ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts())
          : nullptr;
  const VarDecl *Counter =
      Test && Test->isComparisonOp() && For->getInc() && For->getInit()
          ? variableOf(Test->getLHS())
          : nullptr;
  if (!Counter || variableOf(assignedBy(For->getInc())) != Counter)
    return std::nullopt;
  const auto *Assign = dyn_cast<BinaryOperator>(For->getInit());
  const auto First = constantOf(Context,
                                Assign ? Assign->getRHS() : Counter->getInit()),
             Bound = constantOf(Context, Test->getRHS());
  std::optional<int64_t> Step = 1;
  if (const auto *Adds = dyn_cast<BinaryOperator>(For->getInc()))
    Step =
        Adds->getOpcode() == BO_AddAssign || Adds->getOpcode() == BO_SubAssign
            ? constantOf(Context, Adds->getRHS())
            : std::nullopt;
  if (!First || !Bound || !(Step > 0) || !llvm::isInt<40>(*First) ||
      !llvm::isInt<40>(*Bound))
    return std::nullopt;
  const bool Inclusive =
      Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
  return llvm::divideCeil(std::abs(*Bound - *First) + Inclusive, *Step);
}

namespace {

class Estimator {
public:
  Estimator(Unit &TU, int64_t Limit) : TU(TU), Limit(Limit) {}

  struct Cost {
    int64_t Instructions = 0, Weight = 0, Copies = 1;
  };

  Cost ofFunction(const Body &Code) {
    if (auto [Entry, IsNew] = Functions.try_emplace(&Code);
        !IsNew || Code.TooDeep || Depth > 64)
      return Entry->second;
    ++Depth;
    const Cost Result = of(Code, Code.Function->getBody());
    --Depth;
    return Functions[&Code] = Result;
  }

  std::vector<UnrolledLoop> Found;

private:
  /// How many copies of its body the attributes ask for.
  int64_t copiesOf(const AttributedStmt *S) const {
    const auto Trips = tripCount(TU.Context, S->getSubStmt());
    for (const Attr *A : S->getAttrs()) {
      const auto *Hint = dyn_cast<LoopHintAttr>(A);
      if (Hint && Hint->getOption() == LoopHintAttr::UnrollCount)
        return std::clamp<int64_t>(
            constantOf(TU.Context, Hint->getValue()).value_or(1), 1,
            std::max<int64_t>(Trips.value_or(INT32_MAX), 1));
      if (Hint && Hint->getOption() == LoopHintAttr::Unroll &&
          Hint->getState() != LoopHintAttr::Disable)
        return Trips.value_or(1);
    }
    return 1;
  }

  Cost of(const Body &In, const Stmt *S) {
    if (const auto *If = dyn_cast_or_null<IfStmt>(S))
      if (const auto Taken = constantOf(TU.Context, If->getCond()))
        return of(In, *Taken ? If->getThen() : If->getElse());
    Cost Total;
    if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr, PseudoObjectExpr>(S))
      return Total;
    auto Add = [&](const Cost &Part) {
      Total.Instructions =
          std::min<int64_t>(Total.Instructions + Part.Instructions, INT32_MAX);
      Total.Weight = std::min<int64_t>(Total.Weight + Part.Weight, INT32_MAX);
      Total.Copies = std::max(Total.Copies, Part.Copies);
    };
    const size_t Inner = Found.size();
    const auto *For = dyn_cast<ForStmt>(S);
    for (const Stmt *Child : S->children())
      // A loop's own counting, and an index built from it, fold away.
      if (For ? Child == For->getBody() : !isa<ArraySubscriptExpr>(S))
        Add(of(In, Child));
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const Body *Callee = TU.userBodyOf(Call->getDirectCallee());
      const InlineCost Known = inlineCostOf(nameOf(Call->getDirectCallee()));
      if (Callee && !Callee->Function->hasAttr<NoInlineAttr>())
        Add(ofFunction(*Callee));
      else
        Add({Known.Instructions, Known.Weight});
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      // Integer arithmetic on counters folds too, and a sum fuses with a
      // product.
      if (Binary->getType()->isFloatingType() &&
          Binary->getOpcode() != BO_Assign)
        Add(Binary->getOpcode() == BO_Div
                ? Cost{10, 5}
                : Cost{1, Binary->getOpcode() == BO_Mul});
    } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S)) {
      if (Subscript->getBase()
              ->IgnoreParenImpCasts()
              ->getType()
              ->isPointerType())
        Add({1, 1});
    }
    const auto *Attributed = dyn_cast<AttributedStmt>(S);
    const int64_t Copies =
        Attributed ? std::min<int64_t>(copiesOf(Attributed), INT32_MAX) : 1;
    if (Copies <= 1 ||
        Copies * std::max<int64_t>(Total.Weight, 1) > CompilerGivesUp)
      return Total;
    Total = {Copies * Total.Instructions, Copies * Total.Weight,
             std::min<int64_t>(Copies * Total.Copies, INT32_MAX)};
    if (Total.Instructions > Limit) {
      Found.erase(
          std::remove_if(Found.begin() + Inner, Found.end(),
                         [&](const UnrolledLoop &L) { return L.In == &In; }),
          Found.end());
      Found.push_back({Attributed->getSubStmt(), Attributed->getBeginLoc(), &In,
                       Total.Copies, Total.Instructions});
    }
    return Total;
  }

  Unit &TU;
  int64_t Limit;
  unsigned Depth = 0;
  llvm::DenseMap<const Body *, Cost> Functions;
};

} // namespace

std::vector<UnrolledLoop> unrolledLoopsOver(Unit &TU, int64_t Limit) {
  Estimator Costs(TU, Limit);
  for (const Body *Code : TU.functions())
    if (!Code->Hinted.empty() && runsOnDevice(Code->Function))
      Costs.ofFunction(*Code);
  return std::move(Costs.Found);
}

} // namespace clang::tidy::cuda
