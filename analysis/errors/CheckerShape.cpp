//===--- CheckerShape.cpp - What a checker does ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/errors/CheckerShape.h"
#include "analysis/ast/Effects.h"
#include "analysis/errors/MacroText.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda {

/// Stands for the call that is checked.
static constexpr llvm::StringLiteral CallWord = "@";
static constexpr unsigned MaxCallDepth = 4;

static bool consume(Words &Text, StringRef Word) {
  const bool Found = !Text.empty() && Text.front() == Word;
  Text = Text.drop_front(Found);
  return Found;
}

static void skipStatement(Words &Text) {
  if (consume(Text, "if")) {
    Text = Text.drop_front(groupLength(Text));
    skipStatement(Text);
    if (consume(Text, "else"))
      skipStatement(Text);
  } else if (consume(Text, "do")) {
    skipStatement(Text);
    skipStatement(Text);
  } else if (!Text.empty() && Text.front() == "{") {
    Text = Text.drop_front(groupLength(Text));
  } else {
    Text = Text.drop_front(splitOn(Text, ";").front().size());
    consume(Text, ";");
  }
}

/// The first statement of \p Text, which then loses it.
static Words takeStatement(Words &Text) {
  const Words Start = Text;
  skipStatement(Text);
  return Start.drop_back(Text.size());
}

namespace {

/// Runs the words of a checker as they would run after a call that succeeds.
class SuccessPath {
public:
  explicit SuccessPath(CheckerShape &Shape) : Shape(Shape) {}

  bool doesNothing(Words Text) {
    while (!Text.empty())
      if (!statement(takeStatement(Text)))
        return false;
    return true;
  }
  bool SkipsSomething = false;

private:
  bool statement(Words Text) {
    if (Text.front() == "{")
      return doesNothing(takeGroup(Text));
    if (consume(Text, "do"))
      return doesNothing(takeStatement(Text)) && consume(Text, "while") &&
             truth(takeGroup(Text)) == false;
    if (!consume(Text, "if"))
      return simpleStatement(splitOn(Text, ";").front());
    const SmallVector<Words, 4> Head = splitOn(takeGroup(Text), ";");
    if (Head.size() > 1 && !simpleStatement(Head.front()))
      return false;
    const std::optional<bool> Taken = truth(Head.back());
    const Words Then = takeStatement(Text);
    consume(Text, "else");
    SkipsSomething |=
        llvm::any_of(Taken == true ? Text : Then,
                     [](StringRef W) { return isValidAsciiIdentifier(W); });
    return Taken && doesNothing(*Taken ? Then : Text);
  }

  bool simpleStatement(Words Text) {
    if (truth(Text).has_value())
      return true;
    if (!Text.empty() && Text.front() == "(") {
      // Brackets with more after them are a cast.
      const Words Inner = takeGroup(Text);
      return simpleStatement(Text.empty() ? Inner : Text);
    }
    Words Rest = Text.drop_until([](StringRef Word) { return Word == "("; });
    const Words Callee = Text.drop_back(Rest.size());
    // A declaration without a call in it.
    if (Rest.empty())
      return Text.empty() ||
             (Text.size() > 1 && isValidAsciiIdentifier(Text[0]) &&
              Text[0] != "return" && Text[0] != "throw" &&
              (isValidAsciiIdentifier(Text[1]) || Text[1] == "*"));
    std::optional<unsigned> Position;
    for (const auto &[Index, Argument] :
         llvm::enumerate(splitOn(takeGroup(Rest), ",")))
      if (llvm::any_of(Argument,
                       [&](StringRef Word) { return Status.contains(Word); }) &&
          truth(Argument) == false)
        Position = Index;
    if (!Position || !Rest.empty() || Callee.empty())
      return false;
    SkipsSomething = true;
    if (Callee.front() != TorchChecker)
      Shape.Delegates.emplace_back(llvm::join(Callee, ""), *Position);
    return true;
  }

  /// Whether \p Text is not zero, if that is known and nothing else happens.
  std::optional<bool> truth(Words Text) {
    if (Text.empty())
      return std::nullopt;
    if (const auto Sides = splitOn(Text, "="); Sides.size() == 2) {
      if (Sides[0].empty() || truth(Sides[1]) != false)
        return std::nullopt;
      Status.insert(Sides[0].back());
      return false;
    }
    for (const bool Decides : {true, false})
      if (const auto Parts = splitOn(Text, Decides ? "||" : "&&");
          Parts.size() > 1) {
        for (const Words Part : Parts)
          if (const auto Value = truth(Part); Value != !Decides)
            return Value;
        return !Decides;
      }
    for (const bool Equal : {true, false})
      if (const auto Sides = splitOn(Text, Equal ? "==" : "!=");
          Sides.size() == 2)
        return truth(Sides[0]) == false && truth(Sides[1]) == false
                   ? std::optional(Equal)
                   : std::nullopt;
    return operandTruth(Text);
  }

  std::optional<bool> operandTruth(Words Text) {
    if (consume(Text, "!")) {
      const std::optional<bool> Value = truth(Text);
      return Value ? std::optional(!*Value) : std::nullopt;
    }
    if (consume(Text, "__builtin_expect"))
      return truth(splitOn(takeGroup(Text), ",").front());
    if (consume(Text, "static_cast"))
      return truth(Text.drop_until([](StringRef Word) { return Word == "("; }));
    if (!Text.empty() && Text.front() == "(") {
      // Brackets with more after them are a cast.
      const Words Inner = takeGroup(Text);
      return truth(Text.empty() ? Inner : Text);
    }
    consume(Text, "::");
    if (Text.size() != 1)
      return std::nullopt;
    const StringRef Word = Text.front();
    const bool IsZero =
        Word == "0" || Word == "false" || Status.contains(Word) ||
        llvm::is_contained(
            llvm::map_range(statusKinds(),
                            [](const StatusKind &K) { return K.Success; }),
            Word);
    return IsZero ? std::optional(false) : std::nullopt;
  }

  CheckerShape &Shape;
  /// The words that stand for the status.
  llvm::StringSet<> Status{CallWord};
};

} // namespace

/// Sorts the names of \p Text into those it declares and those it needs.
static void findNames(Unit &TU, Words Text, CheckerShape &Shape) {
  auto IsName = [&](StringRef Word) {
    return isValidAsciiIdentifier(Word) &&
           TU.PP.getIdentifierInfo(Word)->getTokenID() == tok::identifier &&
           !Word.starts_with("__builtin_") && Word != TorchChecker;
  };
  auto EndsType = [](StringRef Word) {
    return isValidAsciiIdentifier(Word) &&
           !llvm::is_contained({"return", "throw", "else", "new", "case", "do",
                                "const", "static", "struct", "enum"},
                               Word);
  };
  auto At = [&](size_t Index) {
    return Index < Text.size() ? StringRef(Text[Index]) : "";
  };
  for (size_t I = 0; I < Text.size(); ++I) {
    const StringRef Word = At(I), Before = At(I - 1);
    for (const StatusKind &Kind : statusKinds())
      if (!Shape.Kind && (Word == Kind.Type || Word == Kind.Success))
        Shape.Kind = &Kind;
    if (!IsName(Word) || Before == "." || Before == "->" ||
        (Before == "::" && At(I - 2) == ">"))
      continue;
    const bool EndsDeclarator = At(I + 1) == "=" || At(I + 1) == ";";
    if (EndsType(Before) ||
        (EndsDeclarator &&
         (Before == "const" || Before == "*" || Before == "&") &&
         (EndsType(At(I - 2)) || At(I - 2) == "*"))) {
      Shape.Declared.insert(Word);
    } else if (!Shape.Declared.contains(Word)) {
      std::string Path = (Before == "::" ? "::" : "") + Word.str();
      for (; At(I + 1) == "::" && IsName(At(I + 2)); I += 2)
        Path += "::" + Text[I + 2];
      Shape.Needed.insert(Path);
    }
  }
}

CheckerShape shapeOf(Unit &TU, StringRef Name, unsigned ExtraArguments,
                     SourceLocation Loc) {
  std::vector<std::string> Use;
  for (const StringRef Part : llvm::split(Name, "::")) {
    if (Part.begin() != Name.begin())
      Use.emplace_back("::");
    if (!Part.empty())
      Use.emplace_back(Part);
  }
  llvm::append_values(Use, "(", CallWord.str());
  for (; ExtraArguments; --ExtraArguments)
    llvm::append_values(Use, ",", OpaqueWord.str());
  Use.emplace_back(")");

  CheckerShape Shape;
  const std::vector<std::string> Text =
      expandMacros(TU, Use, Loc, TorchChecker, Shape.Macros);
  auto Has = [&](StringRef Word) { return llvm::is_contained(Text, Word); };
  SuccessPath Path(Shape);
  Shape.IsChecker = llvm::count(Text, CallWord) == 1 && !Has("continue") &&
                    !Has("goto") && (!Has("break") || Has("switch")) &&
                    Path.doesNothing(Text) && Path.SkipsSomething;
  Shape.Returns = Has("return") || Has("this");
  Shape.FitsUnbraced = !Text.empty() && Text.back() == ")" &&
                       Text.front() != "if" && Text.front() != "{" &&
                       splitOn(Text, ";").size() == 1;
  findNames(TU, Text, Shape);
  return Shape;
}

/// Whether \p E is not zero when \p Status holds success, if that is known.
static std::optional<bool> truthOnSuccess(const Expr *E,
                                          const ParmVarDecl *Status) {
  E = E->IgnoreParenCasts();
  if (variableOf(E) == Status || constantOf(Status->getASTContext(), E) == 0)
    return false;
  const auto *Call = dyn_cast<CallExpr>(E);
  if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect)
    return truthOnSuccess(Call->getArg(0), Status);
  if (const Expr *Operand = operandOf(E, UO_LNot)) {
    const std::optional<bool> Value = truthOnSuccess(Operand, Status);
    return Value ? std::optional(!*Value) : std::nullopt;
  }
  // In a template, a comparison may be an unresolved call of an operator.
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Binary && !(Operator && Operator->getNumArgs() == 2))
    return std::nullopt;
  const OverloadedOperatorKind Kind =
      Binary ? BinaryOperator::getOverloadedOperator(Binary->getOpcode())
             : Operator->getOperator();
  const std::optional<bool> Left = truthOnSuccess(Binary ? Binary->getLHS()
                                                         : Call->getArg(0),
                                                  Status),
                            Right = truthOnSuccess(Binary ? Binary->getRHS()
                                                          : Call->getArg(1),
                                                   Status);
  if (Kind == OO_AmpAmp || Kind == OO_PipePipe)
    return Left == (Kind == OO_AmpAmp) ? Right : Left;
  if ((Kind == OO_EqualEqual || Kind == OO_ExclaimEqual) && Left == false &&
      Right == false)
    return Kind == OO_EqualEqual;
  return std::nullopt;
}

bool actsOnlyOnFailure(Unit &TU, const Body &Code, unsigned Index,
                       unsigned Depth) {
  if (Depth > MaxCallDepth || Index >= Code.Function->getNumParams() ||
      !Code.isSound() || Code.text().contains("#if"))
    return false;
  const ParmVarDecl *Status = Code.Function->getParamDecl(Index);
  bool Acts = false;
  SmallVector<const Stmt *, 8> Work{Code.Function->getBody()};
  while (!Work.empty()) {
    const Stmt *S = Work.pop_back_val();
    if (const auto *E = dyn_cast_or_null<Expr>(S))
      S = E->IgnoreImplicit();
    if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
      llvm::append_range(Work, llvm::reverse(Block->body()));
    } else if (const auto *Do = dyn_cast_or_null<DoStmt>(S)) {
      Work.push_back(Do->getBody());
    } else if (const auto *If = dyn_cast_or_null<IfStmt>(S)) {
      const auto Taken = truthOnSuccess(If->getCond(), Status);
      if (!Taken)
        return false;
      Acts = true;
      Work.push_back(*Taken ? If->getThen() : If->getElse());
    } else if (isa_and_nonnull<ReturnStmt>(S)) {
      return Acts && isPure(TU, S);
    } else if (const auto *Call = dyn_cast_or_null<CallExpr>(S)) {
      const Body *Next = TU.bodyOf(calleeOf(Call));
      const auto Given = llvm::find_if(Call->arguments(), [&](const Expr *A) {
        return variableOf(A) == Status;
      });
      if (!Next ||
          !actsOnlyOnFailure(TU, *Next, Given - Call->arg_begin(), Depth + 1))
        return false;
      Acts = true;
    } else if (!isPure(TU, S)) {
      return false;
    }
  }
  return Acts;
}

} // namespace clang::tidy::cuda
