//===--- ArchUse.cpp - Which passes a file needs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/ArchUse.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda::driver {
bool ArchUse::covers(Target Parsed, Target Other) const {
  return Parsed == Other ||
         (!Opaque && llvm::all_of(Bounds, [&](unsigned Bound) {
           return (Parsed.Version * 10 <=> Bound) ==
                  (Other.Version * 10 <=> Bound);
         }));
}

namespace {

constexpr StringRef ArchMacro = "__CUDA_ARCH__";

bool isWordChar(char C) { return isAsciiIdentifierContinue(C); }

/// Takes the next identifier or number off \p Text; empty at its end.
StringRef nextWord(StringRef &Text) {
  Text = Text.drop_until(isWordChar);
  StringRef Word = Text.take_while(isWordChar);
  Text = Text.drop_front(Word.size());
  return Word;
}

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, ArchUse &Use)
      : PP(PP), SM(PP.getSourceManager()), Use(Use) {}

  void If(SourceLocation At, SourceRange, ConditionValueKind) override {
    condition(At, At);
  }
  void Ifdef(SourceLocation At, const Token &,
             const MacroDefinition &) override {
    condition(At, At);
  }
  void Ifndef(SourceLocation At, const Token &,
              const MacroDefinition &) override {
    condition(At, At);
  }
  void Elif(SourceLocation At, SourceRange, ConditionValueKind,
            SourceLocation If) override {
    condition(At, If);
  }
  void Elifdef(SourceLocation At, const Token &,
               const MacroDefinition &) override {
    condition(At, At);
  }
  void Elifndef(SourceLocation At, const Token &,
                const MacroDefinition &) override {
    condition(At, At);
  }

  /// What a library defines in any branch of such an `#if` is derived.
  void Endif(SourceLocation At, SourceLocation If) override {
    if (!LibraryTests.erase(If))
      return;
    StringRef Text(SM.getCharacterData(If),
                   SM.getFileOffset(At) - SM.getFileOffset(If));
    while (!(Text = Text.split('#').second.ltrim(" \t")).empty())
      if (Text.consume_front("define"))
        Use.Derived.insert(nextWord(Text).str());
  }

  void MacroDefined(const Token &Name,
                    const MacroDirective *Directive) override {
    if (!SM.isInSystemHeader(Name.getLocation()))
      return; // The user's macros are looked into where they are tested.
    for (const Token &T : Directive->getMacroInfo()->tokens())
      if (const IdentifierInfo *Word = T.getIdentifierInfo();
          Word && isDerived(Word->getName())) {
        Use.Derived.insert(Name.getIdentifierInfo()->getName().str());
        return;
      }
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    StringRef Word = Name.getIdentifierInfo()->getName();
    if ((Word == ArchMacro || Word.starts_with("NV_IF_") ||
         Word == "NV_DISPATCH_TARGET" || Word == "CUB_PTX_ARCH") &&
        !PP.isParsingIfOrElifDirective() &&
        !SM.isInSystemHeader(SM.getSpellingLoc(Name.getLocation())))
      Use.Tested = Use.Opaque = true;
  }

private:
  struct Reading {
    bool Depends = false, Opaque = false;
    SmallVector<unsigned> Numbers;
    llvm::StringSet<> Visited;
  };

  bool isDerived(StringRef Word) const {
    return (Word.starts_with("__CUDA_ARCH_") && Word != "__CUDA_ARCH_LIST__") ||
           Use.Derived.contains(Word);
  }

  /// The directive at \p At, without its line comment.
  StringRef directiveText(SourceLocation At) const {
    auto [File, Offset] = SM.getDecomposedLoc(At);
    StringRef Text = SM.getBufferData(File).drop_front(Offset);
    size_t End = Text.find('\n');
    while (End != StringRef::npos &&
           Text.take_front(End).rtrim(" \t\r").ends_with("\\"))
      End = Text.find('\n', End + 1);
    return Text.take_front(End).split("//").first;
  }

  /// Reads \p Text and the macros that it names. An undefined macro is not
  /// expanded, so no callback would tell of it.
  void read(StringRef Text, Reading &R) const {
    R.Opaque |= Text.find_first_of("+-*/%^?") != StringRef::npos ||
                Text.contains("<<") || Text.contains(">>") ||
                Text.contains("##");
    for (StringRef Word; !(Word = nextWord(Text)).empty();) {
      if (isDigit(Word.front())) {
        Word.rtrim("uUlL").getAsInteger(0, R.Numbers.emplace_back());
      } else if (isDerived(Word)) {
        R.Depends = true;
        R.Opaque |= Word != ArchMacro;
      } else if (const MacroInfo *Macro =
                     PP.getMacroInfo(PP.getIdentifierInfo(Word));
                 Macro && R.Visited.insert(Word).second) {
        for (const Token &T : Macro->tokens())
          read(PP.getSpelling(T), R);
      }
    }
  }

  void condition(SourceLocation At, SourceLocation If) {
    StringRef Text = directiveText(At);
    if (SM.isInSystemHeader(At)) {
      for (StringRef Word; !(Word = nextWord(Text)).empty();)
        if (isDerived(Word))
          LibraryTests.insert(If);
      return;
    }
    Reading R;
    read(Text, R);
    if (!R.Depends)
      return;
    Use.Tested = true;
    Use.Opaque |= R.Opaque;
    Use.Bounds.insert(R.Numbers.begin(), R.Numbers.end());
  }

  Preprocessor &PP;
  const SourceManager &SM;
  ArchUse &Use;
  llvm::DenseSet<SourceLocation> LibraryTests;
};

} // namespace

std::unique_ptr<PPCallbacks> watchArchUse(Preprocessor &PP, ArchUse &Use) {
  return std::make_unique<Watcher>(PP, Use);
}

} // namespace clang::tidy::cuda::driver
