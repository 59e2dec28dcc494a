//===--- Edits.cpp - Building a fix ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/framework/Edits.h"
#include "analysis/ast/Spellings.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

CharSourceRange Edits::locate(SourceRange Range) {
  const SourceManager &SM = Context->getSourceManager();
  const CharSourceRange Chars =
      Range.isValid()
          ? Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range), SM,
                                     Context->getLangOpts())
          : CharSourceRange();
  Valid &= Chars.isValid();
  return Chars;
}

std::string Edits::text(SourceRange Range) {
  const CharSourceRange Chars = locate(Range);
  return between(Chars.getBegin(), Chars.getEnd());
}

std::string Edits::between(SourceLocation From, SourceLocation To) {
  bool Invalid = From.isInvalid() || To.isInvalid();
  std::string Text =
      Invalid ? ""
              : Lexer::getSourceText(CharSourceRange::getCharRange(From, To),
                                     Context->getSourceManager(),
                                     Context->getLangOpts(), &Invalid)
                    .str();
  // A directive cannot be moved into the middle of a line.
  Valid &= !Invalid && !StringRef(Text).contains('#');
  llvm::erase(Text, '\r');
  return Text;
}

static bool needsBrackets(const Expr *E) {
  return !isa<DeclRefExpr, IntegerLiteral, ParenExpr, CallExpr, MemberExpr,
              ArraySubscriptExpr, PseudoObjectExpr, CXXFunctionalCastExpr,
              CXXNamedCastExpr, UnaryExprOrTypeTraitExpr,
              SubstNonTypeTemplateParmExpr, CXXDependentScopeMemberExpr>(
             E->IgnoreImplicit()) ||
         isa<CXXOperatorCallExpr>(E->IgnoreImplicit());
}

std::string Edits::operand(const Expr *E) {
  return needsBrackets(E) ? "(" + text(E) + ")" : text(E);
}

void Edits::wrapOperand(const Expr *E, StringRef Before, StringRef After) {
  const bool Brackets = needsBrackets(E);
  insertBefore(E, (Before + (Brackets ? "(" : "")).str());
  insertAfter(E, ((Brackets ? ")" : "") + After).str());
}

std::string Edits::indentation(SourceLocation Loc) const {
  return Loc.isValid() ? Lexer::getIndentationForLine(
                             Context->getSourceManager().getFileLoc(Loc),
                             Context->getSourceManager())
                             .str()
                       : "";
}

SourceLocation Edits::semicolonAfter(const Stmt *S) {
  const SourceManager &SM = Context->getSourceManager();
  const auto Next =
      S->getEndLoc().isFileID()
          ? Lexer::findNextToken(S->getEndLoc(), SM, Context->getLangOpts())
          : std::nullopt;
  Valid &= Next && Next->is(tok::semi);
  return Next ? Next->getLocation() : SourceLocation();
}

void Edits::replace(CharSourceRange Range, StringRef Text) {
  Valid &= Range.isValid() && Range.getBegin().isFileID() &&
           Range.getEnd().isFileID() &&
           !Context->getSourceManager().isInSystemHeader(Range.getBegin());
  if (!Valid || (Text.empty() && Range.isCharRange() &&
                 Range.getBegin() == Range.getEnd()))
    return;
  // The user's comments and directives must survive.
  const StringRef Old = Lexer::getSourceText(Range, Context->getSourceManager(),
                                             Context->getLangOpts());
  for (const StringRef Mark : {"//", "/*", "#"})
    Valid &= Text.count(Mark) >= Old.count(Mark);
  // A macro that expands its argument twice shows the same text twice.
  const SourceLocation Begin = Range.getBegin();
  if (Made.emplace(Begin, Begin.getLocWithOffset(int(Old.size())), Text).second)
    Hints.push_back(FixItHint::CreateReplacement(Range, Text));
}

bool Edits::isValid() const {
  auto Overlap = [](const auto &A, const auto &B) {
    return std::get<0>(B) < std::get<1>(A);
  };
  return Valid && !Hints.empty() &&
         llvm::adjacent_find(Made, Overlap) == Made.end();
}

void Edits::assumeNoOtherUsers(const FunctionDecl *Function) {
  const SourceManager &SM = Context->getSourceManager();
  Signature = nameOf(Function);
  IsPublic = Function->isExternallyVisible() ||
             !SM.getFilename(SM.getExpansionLoc(Function->getLocation()))
                  .ends_with(".cu");
}

void Edits::insert(SourceLocation Loc, StringRef Text) {
  replace(CharSourceRange::getCharRange(Loc, Loc), Text);
}

void Edits::surround(const Body &In, const Stmt *S,
                     ArrayRef<std::string> Before, ArrayRef<std::string> After,
                     bool OwnScope) {
  Valid &= In.isStatement(S) && S->getEndLoc().isFileID();
  const SourceLocation Begin = locate(S->getSourceRange()).getBegin(),
                       Semicolon = semicolonAfter(S);
  if (!Valid)
    return;
  const std::string Break = "\n" + indentation(Begin);
  const bool Braces = OwnScope || !isa<CompoundStmt, SwitchCase>(In.user(S));
  std::string Head = Braces ? "{" + Break : "", Tail;
  for (const std::string &Line : Before)
    Head += Line + Break;
  for (const std::string &Line : After)
    Tail += Break + Line;
  if (Braces)
    Tail += Break + "}";
  insert(Begin, Head);
  // Replacing the semicolon keeps a scope's end ahead of what others add here.
  if (OwnScope)
    replace(SourceRange(Semicolon), ";" + Tail);
  else
    insert(Semicolon.getLocWithOffset(1), Tail);
}

/// The start of the line after a file's leading includes, outside any `#if` but
/// its include guard.
static SourceLocation endOfPreamble(const ASTContext &Context, FileID File) {
  const SourceManager &SM = Context.getSourceManager();
  const StringRef Text = SM.getBufferData(File);
  SourceLocation Result;
  int Depth = 0, Base = 0, Directives = 0;
  bool AfterHash = false, TakeNextLine = true;
  anyRawToken(Context, SM.getLocForStartOfFile(File),
              SM.getLocForEndOfFile(File), [&](const Token &T) {
                if (T.isAtStartOfLine()) {
                  if (TakeNextLine && Depth == Base) {
                    Result = T.getLocation();
                    TakeNextLine = false;
                  }
                  AfterHash = T.is(tok::hash);
                  return !AfterHash;
                }
                if (!std::exchange(AfterHash, false) ||
                    T.isNot(tok::raw_identifier))
                  return false;
                const StringRef Word = T.getRawIdentifier();
                const bool IsFirst = ++Directives == 1;
                Depth += Word.starts_with("if") - (Word == "endif");
                const bool OpensGuard =
                    IsFirst && Word == "ifndef" &&
                    !SM.getFilename(T.getLocation()).ends_with(".cu") &&
                    Text.substr(Text.rfind('#'))
                        .drop_front()
                        .ltrim()
                        .starts_with("endif");
                Base += OpensGuard;
                TakeNextLine |= (Word == "include" && Depth == Base) ||
                                (Word == "define" && Directives == 2 && Base) ||
                                (Word == "pragma" && IsFirst);
                return false;
              });
  if (Result.isInvalid())
    return Result;
  // Stay above the blank lines and `//` comments that belong to what follows.
  size_t Offset = SM.getFileOffset(Result);
  while (Offset && Text[Offset - 1] == '\n') {
    const size_t Start = Text.rfind('\n', Offset - 1) + 1;
    const StringRef Line = Text.slice(Start, Offset).trim();
    if ((!Line.empty() && (!Line.starts_with("//") || Line.contains("*/"))) ||
        !Text.take_front(Start).contains('#'))
      break;
    Offset = Start;
  }
  return SM.getComposedLoc(File, Offset);
}

void Edits::addToPreamble(SourceLocation Loc, StringRef Lines) {
  const SourceManager &SM = Context->getSourceManager();
  const SourceLocation At =
      endOfPreamble(*Context, SM.getFileID(SM.getFileLoc(Loc)));
  Valid &= At.isValid();
  if (Valid && llvm::none_of(Shared, [&](const FixItHint &Old) {
        return Old.RemoveRange.getBegin() == At && Old.CodeToInsert == Lines;
      }))
    Shared.push_back(FixItHint::CreateInsertion(At, Lines));
}

void Edits::addHelper(SourceLocation Loc, StringRef Name,
                      StringRef Definition) {
  Helper = Name;
  addToPreamble(Loc, Definition);
}

void Edits::addInclude(SourceLocation Loc, StringRef Header) {
  const SourceManager &SM = Context->getSourceManager();
  const FileID File = SM.getFileID(SM.getFileLoc(Loc));
  const SourceLocation At = endOfPreamble(*Context, File);
  const std::string Line = ("#include <" + Header + ">").str();
  if (At.isInvalid() ||
      !SM.getBufferData(File).take_front(SM.getFileOffset(At)).contains(Line))
    addToPreamble(Loc, Line + "\n");
}

std::string unusedName(Unit &TU, SourceLocation Loc, StringRef Wanted) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const FileID File = SM.getFileID(SM.getFileLoc(Loc));
  std::string Name = Wanted.str();
  for (unsigned Number = 2; !TU.get<Spellings>().of(Name, File).empty() ||
                            TU.PP.getIdentifierInfo(Name)->hadMacroDefinition();
       ++Number)
    Name = (Wanted + Twine(Number)).str();
  return Name;
}

bool isSharedText(const Unit &TU, Occurrence Where,
                  ArrayRef<const Object *> Buffers) {
  auto OwnsAll = [&](const Trail *Call) {
    return !Buffers.empty() && llvm::all_of(Buffers, [&](const Object *O) {
      return O && O->Origin && O->Origin.Via == Call;
    });
  };
  // A helper with one caller is shared if that caller is.
  for (const Trail *Via = Where.Via; Via && !OwnsAll(Via); Via = Via->Outer)
    if (Via->Callee && (Via->Callee->isTemplateInstantiation() ||
                        (Via->Call && TU.callsTo(Via->Callee).size() > 1)))
      return true;
  return false;
}

bool mayBeC(const Body &In) {
  const FunctionDecl *Function = In.Function;
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  return !Context.getLangOpts().CPlusPlus ||
         (SM.getFilename(SM.getExpansionLoc(Function->getLocation()))
              .ends_with(".h") &&
          Function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
          Function->getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
          !runsOnDevice(Function) && !In.text().contains("::") &&
          !In.text().contains("<<<"));
}

} // namespace clang::tidy::cuda
