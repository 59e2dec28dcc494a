//===--- Repairs.cpp - Rewrites nvcc's dialect for Clang ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/Repairs.h"
#include "driver/Paths.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::driver {
/// The tokens of \p Text, without comments, as pieces of it.
static std::vector<StringRef> tokenise(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.CUDA = Language.RawStringLiterals = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<StringRef> Tokens;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);)
    Tokens.emplace_back(Raw.getBufferLocation() - T.getLength(), T.getLength());
  return Tokens;
}

/// How many tokens at the front of \p Tokens spell three of \p Chevron, or 0.
static size_t chevronTokens(ArrayRef<StringRef> Tokens, char Chevron) {
  size_t Count = 0, Used = 0;
  for (; Used < Tokens.size() && Count < 3 &&
         Tokens[Used].find_first_not_of(Chevron) == StringRef::npos;
       ++Used)
    Count += Tokens[Used].size();
  return Count == 3 ? Used : 0;
}

void repairChevrons(StringRef File, StringRef Text, Repairs &Out) {
  auto CloseUp = [&](ArrayRef<StringRef> Run) {
    StringRef Spaced(Run.front().begin(),
                     Run.back().end() - Run.front().begin());
    char Chevron = Spaced.front();
    std::string Blanks;
    llvm::copy_if(Spaced, std::back_inserter(Blanks),
                  [&](char C) { return C != Chevron; });
    if (Run.size() > 1 && StringRef(Blanks).trim(" \t\r\n\\").empty())
      Out.insert({File.str(), unsigned(Spaced.begin() - Text.begin()),
                  Spaced.str(), std::string(3, Chevron) + Blanks});
  };
  std::vector<StringRef> All = tokenise(Text);
  ArrayRef<StringRef> Tokens = All;
  for (size_t I = 1; I < Tokens.size(); ++I) {
    size_t Opening = chevronTokens(Tokens.drop_front(I), '<');
    if (!Opening || Tokens[I - 1] == "operator")
      continue;
    // The closing chevrons are those before the kernel's arguments.
    int Depth = 0;
    for (size_t J = I + Opening;
         J < Tokens.size() && Tokens[J] != ";" && Depth >= 0; ++J) {
      Depth += (Tokens[J] == "(") - (Tokens[J] == ")");
      size_t Closing = Depth ? 0 : chevronTokens(Tokens.drop_front(J), '>');
      if (Closing && (J + Closing == Tokens.size() ||
                      !Tokens[J + Closing].starts_with(">"))) {
        CloseUp(Tokens.slice(I, Opening));
        CloseUp(Tokens.slice(J, Closing));
        break;
      }
    }
  }
}

static bool isAsmKeyword(StringRef Token) {
  return Token == "asm" || Token == "__asm__" || Token == "__asm";
}

void repairAsmRegisters(StringRef File, StringRef Text, Repairs &Out) {
  bool InTemplate = false;
  for (StringRef Token : tokenise(Text)) {
    if (isAsmKeyword(Token))
      InTemplate = true;
    else if (Token == ":" || Token == "::" || Token == ";")
      InTemplate = false;
    if (!InTemplate || !Token.ends_with("\""))
      continue;
    for (size_t At = Token.find('%'); At != StringRef::npos;
         At = Token.find('%', At + 2)) {
      StringRef Rest = Token.drop_front(At + 1);
      StringRef Name =
          Rest.take_while([](char C) { return llvm::isAlpha(C) || C == '_'; });
      // The name may also follow from a macro argument: `"%" #name`.
      if (!Name.empty() || Rest == "\"")
        Out.insert({File.str(), unsigned(Token.begin() + At - Text.begin()),
                    ("%" + Name).str(), ("`" + Name).str()});
    }
  }
}

void repairAsmOperands(StringRef File, StringRef Text, Repairs &Out) {
  bool InAsm = false;
  StringRef Previous;
  for (StringRef Token : tokenise(Text)) {
    InAsm = isAsmKeyword(Token) || (InAsm && Token != ";");
    if (InAsm && Previous == ")" && Token.starts_with("\"") &&
        Text.substr(Token.end() - Text.begin()).ltrim().starts_with("(") &&
        *Previous.end() == ' ')
      Out.insert(
          {File.str(), unsigned(Previous.end() - Text.begin()), " ", ","});
    Previous = Token;
  }
}

/// A macro name as long as \p Word that no program uses.
static std::string aliasFor(StringRef Word) {
  return "$" +
         (Word.size() > 1 ? Word.take_front() + Word.drop_front(2) : Twine())
             .str();
}

void RepairFinder::consider(const Diagnostic &Error) {
  if (!Error.hasSourceManager() || Error.getLocation().isInvalid())
    return;
  const SourceManager &SM = Error.getSourceManager();
  auto PathOf = [&](FileID ID) {
    OptionalFileEntryRef Entry = SM.getFileEntryRefForID(ID);
    return Entry ? realPath(Entry->getName()) : "";
  };
  // The offending tokens may be in any of the macros that led here.
  for (SourceLocation At = Error.getLocation();;
       At = SM.getImmediateMacroCallerLoc(At)) {
    FileID ID = SM.getFileID(SM.getSpellingLoc(At));
    if (Scanned.insert(ID).second && !PathOf(ID).empty()) {
      repairChevrons(PathOf(ID), SM.getBufferData(ID), Out);
      repairAsmOperands(PathOf(ID), SM.getBufferData(ID), Out);
    }
    if (!PathOf(ID).empty() &&
        llvm::is_contained<unsigned>({diag::err_asm_invalid_escape,
                                      diag::err_asm_invalid_operand_number},
                                     Error.getID()))
      repairAsmRegisters(PathOf(ID), SM.getBufferData(ID), Out);
    if (At.isFileID())
      break;
  }

  auto [ID, Offset] = SM.getDecomposedSpellingLoc(Error.getLocation());
  std::string File = PathOf(ID);
  if (File.empty())
    return;
  StringRef Text = SM.getBufferData(ID);
  switch (Error.getID()) {
  case diag::err_shared_var_init: {
    StringRef Before = Text.take_front(Offset);
    size_t At = Before.rfind("__shared__");
    if (At != StringRef::npos && !Before.drop_front(At).contains(';'))
      Out.insert({File, unsigned(At), "__shared__", "__sHared__"});
    break;
  }
  case diag::err_typename_missing:
  case diag::err_typename_missing_template:
  case diag::err_template_arg_must_be_type_suggest: {
    // There is no room for the keyword, so a macro brings it along.
    StringRef Word = Text.drop_front(Offset).take_while(
        [](char C) { return llvm::isAlnum(C) || C == '_'; });
    Repair R{File, Offset, Word.str(), aliasFor(Word),
             ("typename " + Word).str()};
    if (!Word.empty() && llvm::none_of(Out, [&](const Repair &Other) {
          return Other.Text == R.Text && Other.Expansion != R.Expansion;
        }))
      Out.insert(R);
    break;
  }
  default:
    break;
  }
}

bool nvccTolerates(const Diagnostic &Error) {
  // nvcc only warns when a `__host__ __device__` function uses one side.
  return Error.getID() == diag::err_ref_bad_target &&
         Error.getRawArg(Error.getNumArgs() - 1) ==
             static_cast<uint64_t>(CUDAFunctionTarget::HostDevice);
}

void replaceAll(std::string &Text, StringRef From, StringRef To) {
  for (size_t At = Text.find(From); At != std::string::npos;
       At = Text.find(From, At + To.size()))
    Text.replace(At, From.size(), To);
}

void undoRepairs(const Repairs &Applied, Finding &F) {
  auto Undo = [&](Message &M) {
    for (const Repair &R : Applied) {
      // Chevrons and commas are valid, and look like the user's own.
      if (StringRef("<>,").contains(R.Text.front()))
        continue;
      replaceAll(M.Text, R.Text, R.Original);
      for (Edit &E : M.Fix)
        replaceAll(E.Text, R.Text, R.Original);
    }
  };
  Undo(F.Main);
  llvm::for_each(F.Notes, Undo);
}

} // namespace clang::tidy::cuda::driver
