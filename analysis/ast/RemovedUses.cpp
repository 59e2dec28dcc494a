//===--- RemovedUses.cpp - Where removed names are used -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/RemovedUses.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

using enum RemovedName::Form;

/// What the installed headers still declare is in the AST.
static void findDeclared(Unit &TU, std::vector<RemovedUse> &Uses) {
  const SourceManager &SM = TU.Context.getSourceManager();
  auto Note = [&](const NamedDecl *D, SourceLocation Loc) {
    const RemovedName *Row = findRemovedName(nameOf(D));
    if (!Row || !isLibrary(D) || Row->Is == Template ||
        (Row->Is == DeviceProperty
             ? nameOf(dyn_cast<RecordDecl>(D->getDeclContext())) !=
                   "cudaDeviceProp"
             : !D->getAsFunction()))
      return;
    // A file that also has the new form keeps the old one for old GPUs.
    if (Row->Is != Maskless ||
        !SM.getBufferData(SM.getFileID(SM.getSpellingLoc(Loc)))
             .contains(Row->Replacement) ||
        !SM.getBufferData(SM.getFileID(SM.getSpellingLoc(Loc)))
             .contains("__CUDA_ARCH__"))
      Uses.push_back({Row, Loc});
  };
  for (const Body *Code : TU.functions()) {
    for (const Body::Reference &Ref : Code->References)
      Note(Ref.To, Ref.Site->getExprLoc());
    for (const OverloadExpr *Lookup : Code->Unresolved)
      if (Lookup->getNumDecls())
        Note(*Lookup->decls_begin(), Lookup->getNameLoc());
  }
  for (const VarDecl *Var : TU.globals())
    if (const CXXRecordDecl *Class = Var->getType()->getAsCXXRecordDecl();
        Class && isLibrary(Class) && outerNamespace(Class).empty())
      if (const RemovedName *Row = findRemovedName(nameOf(Class));
          Row && Row->Is == Template)
        Uses.push_back({Row, Var->getTypeSpecStartLoc()});
}

/// What they don't declare fails to compile, and shows only in the text.
static void findUndeclared(Unit &TU, FileID File, ArrayRef<SourceRange> Skipped,
                           std::vector<RemovedUse> &Uses) {
  const SourceManager &SM = TU.Context.getSourceManager();
  std::vector<Token> Tokens;
  forEachRawToken(TU.Context, SM.getLocForStartOfFile(File),
                  SM.getLocForEndOfFile(File),
                  [&](const Token &T) { Tokens.push_back(T); });
  auto Word = [&](size_t I) {
    return I < Tokens.size() && Tokens[I].is(tok::raw_identifier)
               ? Tokens[I].getRawIdentifier()
               : "";
  };
  llvm::StringSet<> Properties;
  for (size_t I = 0; I + 2 < Tokens.size(); ++I) {
    if (Word(I) == "cudaDeviceProp")
      Properties.insert(
          Word(I + 1 + Tokens[I + 1].isOneOf(tok::amp, tok::star)));
    const RemovedName *Row = findRemovedName(Word(I));
    const SourceLocation Loc = Tokens[I].getLocation();
    if (!Row || llvm::any_of(Skipped, [&](SourceRange R) {
          return R.getBegin() <= Loc && Loc <= R.getEnd();
        }))
      continue;
    const IdentifierInfo *Name = TU.PP.getIdentifierInfo(Row->Name);
    const bool IsMember =
        I >= 2 && Tokens[I - 1].isOneOf(tok::period, tok::arrow);
    const bool Defined =
        Name->hadMacroDefinition() ||
        llvm::any_of(TU.Context.getTranslationUnitDecl()->lookup(Name),
                     [](const NamedDecl *D) {
                       return !isLibrary(D) && !D->isInvalidDecl();
                     });
    bool Matches = !IsMember && Tokens[I + 1].is(tok::l_paren);
    if (Row->Is == DeviceProperty)
      Matches =
          IsMember && !Word(I - 2).empty() && Properties.contains(Word(I - 2));
    else if (Row->Is == Template)
      Matches = Tokens[I + 1].is(tok::less) &&
                (I == 0 || Tokens[I].isAtStartOfLine() ||
                 Word(I - 1) == "static" || Word(I - 1) == "extern");
    if (Matches && !Defined &&
        (Row->Is != Maskless ||
         TU.Context.getTranslationUnitDecl()->lookup(Name).empty()))
      Uses.push_back({Row, Loc});
  }
}

std::vector<RemovedUse> removedUses(Unit &TU, ArrayRef<FileID> UserFiles,
                                    ArrayRef<SourceRange> Skipped) {
  std::vector<RemovedUse> Uses;
  findDeclared(TU, Uses);
  if (TU.Context.getDiagnostics().hasUncompilableErrorOccurred())
    for (FileID File : UserFiles)
      findUndeclared(TU, File, Skipped, Uses);
  return Uses;
}

} // namespace clang::tidy::cuda
