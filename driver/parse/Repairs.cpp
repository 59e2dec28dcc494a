//===--- Repairs.cpp - Rewrites nvcc's dialect for Clang ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/Repairs.h"
#include "analysis/ast/RawTokens.h"
#include "support/Paths.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::driver {
/// The tokens of \p Text, without comments, as pieces of it.
static std::vector<StringRef> tokenise(StringRef Text) {
  LangOptions Language = plainCxx();
  Language.CPlusPlus14 = Language.CUDA = Language.RawStringLiterals = true;
  std::vector<StringRef> Tokens;
  lexText(Text, Language, [&](const Token &, StringRef Spelling) {
    Tokens.push_back(Spelling);
    return true;
  });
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
      Out.insert({File.str(),
                  unsigned(Spaced.begin() - Text.begin()),
                  Spaced.str(),
                  std::string(3, Chevron) + Blanks,
                  {},
                  true});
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
      Out.insert({File.str(),
                  unsigned(Previous.end() - Text.begin()),
                  " ",
                  ",",
                  {},
                  true});
    if (InAsm && Token == "\"C\"")
      Out.insert({File.str(), unsigned(Token.begin() - Text.begin()),
                  Token.str(), "\"X\""});
    Previous = Token;
  }
}

static bool isWordChar(char C) { return llvm::isAlnum(C) || C == '_'; }

void foreseeRepairs(StringRef File, StringRef Text, Repairs &Out) {
  if (Text.contains("<< <"))
    repairChevrons(File, Text, Out);
  if (!Text.contains("cuda::barrier") &&
      !Text.contains("cuda::pipeline_shared_state"))
    return;
  std::vector<StringRef> Tokens = tokenise(Text);
  for (size_t I = 1; I + 4 < Tokens.size(); ++I) {
    if (Tokens[I] != "__shared__" || Tokens[I - 1] == "extern" ||
        Tokens[I + 1] != "cuda" ||
        !llvm::is_contained({"barrier", "pipeline_shared_state"},
                            Tokens[I + 3]))
      continue;
    // A pointer to one has no constructor.
    if (!Text.drop_front(Tokens[I].end() - Text.begin())
             .split(';')
             .first.contains('*'))
      Out.insert({File.str(), unsigned(Tokens[I].begin() - Text.begin()),
                  "__shared__", "__sHared__"});
  }
}

static std::string pathOf(const SourceManager &SM, FileID ID) {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(ID);
  return Entry ? realPath(Entry->getName()) : "";
}

/// Where the name at \p Offset begins if its `A<B>::~` is counted in.
static size_t startOfQualifiedName(StringRef Text, size_t Offset) {
  for (;;) {
    StringRef Before = Text.take_front(Offset).rtrim("~ \t\r\n");
    if (!Before.consume_back("::"))
      return Offset;
    for (int Depth = 0; !Before.empty() && (Depth || Before.back() == '>');
         Before = Before.drop_back())
      Depth += (Before.back() == '>') - (Before.back() == '<');
    while (!Before.empty() && isWordChar(Before.back()))
      Before = Before.drop_back();
    Offset = Before.size();
  }
}

/// There is no room to insert \p Words, so the word at \p Offset becomes a
/// macro of its own length that brings them along.
void RepairFinder::prependTo(const std::string &File, StringRef Text,
                             size_t Offset, StringRef Words) {
  StringRef Word = Text.drop_front(Offset).take_while(isWordChar);
  if (Word.empty())
    return;
  std::string Body = (Words + " " + Word).str();
  Repair R{File, unsigned(Offset), Word.str(), "$"};
  constexpr StringRef Letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  for (uint64_t Hash = llvm::xxh3_64bits(Body); R.Text.size() < Word.size();
       Hash /= Letters.size())
    R.Text += Letters[Hash % Letters.size()];
  R.Macros = {R.Text + "=" + Body};
  // All words of one letter become `$`, which their lines tell apart.
  if (Word.size() == 1)
    R.Macros = {"__cuda_tidy_line" +
                    std::to_string(Text.take_front(Offset).count('\n') + 1) +
                    "=" + Body,
                "$=__CUDA_TIDY_JOIN(__cuda_tidy_line, __LINE__)"};
  auto Clashes = [&](const Repair &Other) {
    return !Other.Macros.empty() && Other.Macros != R.Macros &&
           StringRef(Other.Macros[0]).split('=').first ==
               StringRef(R.Macros[0]).split('=').first;
  };
  if (llvm::none_of(Out, Clashes))
    Out.insert(R);
}

/// The offending tokens may be in any of the macros that led to \p Error.
void RepairFinder::scanFiles(const SourceManager &SM, const Diagnostic &Error) {
  bool IsAsm = llvm::is_contained<unsigned>(
      {diag::err_asm_invalid_escape, diag::err_asm_invalid_operand_number},
      Error.getID());
  for (SourceLocation At = Error.getLocation();;
       At = SM.getImmediateMacroCallerLoc(At)) {
    FileID ID = SM.getFileID(SM.getSpellingLoc(At));
    if (std::string File = pathOf(SM, ID); !File.empty()) {
      if (Scanned.insert(ID).second) {
        repairChevrons(File, SM.getBufferData(ID), Out);
        repairAsmOperands(File, SM.getBufferData(ID), Out);
      }
      if (IsAsm)
        repairAsmRegisters(File, SM.getBufferData(ID), Out);
    }
    if (At.isFileID())
      break;
  }
}

void RepairFinder::consider(const Diagnostic &Error) {
  bool IsEarlierDeclaration = std::exchange(AwaitsEarlierDeclaration, false) &&
                              Error.getID() == diag::note_previous_declaration;
  if (!Error.hasSourceManager() || Error.getLocation().isInvalid() ||
      (Error.getDiags()->getDiagnosticIDs()->isNote(Error.getID()) &&
       !IsEarlierDeclaration))
    return;
  const SourceManager &SM = Error.getSourceManager();
  scanFiles(SM, Error);

  // An error about an attribute points into the toolkit's macro for it.
  SourceLocation At = Error.getLocation();
  while (At.isMacroID() && SM.isInSystemMacro(At))
    At = SM.getImmediateExpansionRange(At).getBegin();
  auto [ID, Offset] = SM.getDecomposedSpellingLoc(At);
  std::string File = pathOf(SM, ID);
  if (File.empty())
    return;
  StringRef Text = SM.getBufferData(ID);
  auto ReplaceInStatement = [&](StringRef Keyword, StringRef By,
                                bool IsEquivalent) {
    size_t Found = Text.take_front(Offset + Keyword.size()).rfind(Keyword);
    if (Found != StringRef::npos && !Text.slice(Found, Offset).contains(';'))
      Out.insert(
          {File, unsigned(Found), Keyword.str(), By.str(), {}, IsEquivalent});
  };
  switch (Error.getID()) {
  case diag::err_shared_var_init:
    return ReplaceInStatement("__shared__", "__sHared__", false);
  case diag::err_cuda_nonstatic_constdev: // `__device__ __shared__` in a
                                          // function.
    if (Text.substr(Offset).split(';').first.contains("__shared__"))
      ReplaceInStatement("__device__", "          ", true);
    return;
  case diag::err_variable_object_no_init: { // GCC's `int a[n] = {0}`.
    StringRef Value = Text.drop_front(Offset).split(';').first.drop_until(
        [](char C) { return C == '='; });
    Value = Value.take_front(Value.find('}') + 1);
    if (Value.size() >= 4 && Value.count('{') == 1 && !Value.contains('/'))
      Out.insert({File, unsigned(Value.begin() - Text.begin()), Value.str(),
                  ("/*" + Value.drop_front(2).drop_back(2) + "*/").str()});
    return;
  }
  case diag::err_typename_missing:
  case diag::err_typename_missing_template:
  case diag::err_template_arg_must_be_type_suggest:
    return prependTo(File, Text, Offset, "typename");
  case diag::err_missing_dependent_template_keyword:
  case diag::err_template_kw_missing:
    return prependTo(File, Text, Offset, "template");
  case diag::err_bound_member_function: // `a.f<T>()`, read as a comparison.
    for (const CharSourceRange &Member : Error.getRanges())
      if (auto [Own, Name] = SM.getDecomposedSpellingLoc(Member.getEnd());
          Own == ID &&
          Text.drop_front(Name).drop_while(isWordChar).ltrim().starts_with("<"))
        prependTo(File, Text, Name, "template");
    return;
  case diag::err_cuda_ovl_target:
    // To nvcc a function has every execution space that any declaration names.
    AwaitsEarlierDeclaration = true;
    [[fallthrough]];
  case diag::note_previous_declaration:
    if (!SM.isInSystemHeader(At))
      prependTo(File, Text, startOfQualifiedName(Text, Offset),
                "__attribute__((host, device))");
    return;
  default:
    return;
  }
}

bool nvccTolerates(const Diagnostic &Error) {
  switch (Error.getID()) {
  case diag::err_ref_bad_target:
    // nvcc only warns when a `__host__ __device__` function uses one side.
    return Error.getRawArg(Error.getNumArgs() - 1) ==
           static_cast<uint64_t>(CUDAFunctionTarget::HostDevice);
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value: // It ignores such `#pragma unroll`s.
    return true;
  default:
    return false;
  }
}

void replaceAll(std::string &Text, StringRef From, StringRef To) {
  for (size_t At = Text.find(From); At != std::string::npos;
       At = Text.find(From, At + To.size()))
    Text.replace(At, From.size(), To);
}

void undoRepairs(const Repairs &Applied, Finding &F) {
  auto Undo = [&](Message &M) {
    // Which letter a `$` stood for cannot be told.
    auto IsLost = [](const Edit &E) { return StringRef(E.Text).contains('$'); };
    if (llvm::any_of(M.Fix, IsLost) &&
        llvm::any_of(Applied, [](const Repair &R) { return R.Text == "$"; }))
      M.Fix.clear();
    for (const Repair &R : Applied) {
      if (R.IsEquivalent)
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
