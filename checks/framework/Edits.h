//===--- Edits.h - Building a fix -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FRAMEWORK_EDITS_H
#define CUDA_TIDY_CHECKS_FRAMEWORK_EDITS_H

#include "analysis/ast/Unit.h"
#include "analysis/engine/Memory.h"
#include <set>

namespace clang::tidy::cuda {

/// The edits of one fix. If any of them cannot be made in the user's own text,
/// the whole fix is withheld.
class Edits {
public:
  explicit Edits(const ASTContext &Context) : Context(&Context) {}

  /// The characters of \p Range, which may be a whole macro or in an argument.
  CharSourceRange locate(SourceRange Range);
  std::string text(SourceRange Range);
  std::string text(const Stmt *S) { return text(S->getSourceRange()); }
  std::string between(SourceLocation From, SourceLocation To);
  /// The text of \p E, bracketed if an operator next to it could split it.
  std::string operand(const Expr *E);
  /// The white space that starts the line of \p Loc.
  std::string indentation(SourceLocation Loc) const;
  /// The semicolon that ends the statement \p S.
  SourceLocation semicolonAfter(const Stmt *S);

  void replace(SourceRange Range, StringRef Text) {
    replace(locate(Range), Text);
  }
  void replace(CharSourceRange Range, StringRef Text);
  void insert(SourceLocation Loc, StringRef Text);
  void insertBefore(const Stmt *S, StringRef Text) {
    insert(locate(S->getSourceRange()).getBegin(), Text);
  }
  void insertAfter(const Stmt *S, StringRef Text) {
    insert(locate(S->getSourceRange()).getEnd(), Text);
  }
  /// Puts \p Before and \p After around \p E, bracketing it where needed.
  void wrapOperand(const Expr *E, StringRef Before, StringRef After);
  /// Adds whole statements around the expression statement \p S. With
  /// \p OwnScope, or where one statement must stand, they go in braces.
  void surround(const Body &In, const Stmt *S, ArrayRef<std::string> Before,
                ArrayRef<std::string> After, bool OwnScope = false);
  /// Defines the macro \p Name, which other fixes may need too, at the top of
  /// the file of \p Loc.
  void addHelper(SourceLocation Loc, StringRef Name, StringRef Definition);
  void addInclude(SourceLocation Loc, StringRef Header);

  /// The fix is right only if no file that it leaves alone uses \p Function.
  void assumeNoOtherUsers(const FunctionDecl *Function);
  void askForReview() { NeedsReview = true; }
  void withhold() { Valid = false; }
  bool isValid() const;
  bool needsReview() const { return NeedsReview; }
  StringRef changedSignature() const { return Signature; }
  bool changesPublicSignature() const { return IsPublic; }
  StringRef helper() const { return Helper; }
  ArrayRef<FixItHint> hints() const { return Hints; }
  ArrayRef<FixItHint> sharedHints() const { return Shared; }

private:
  void addToPreamble(SourceLocation Loc, StringRef Lines);

  const ASTContext *Context;
  std::vector<FixItHint> Hints, Shared;
  std::set<std::tuple<SourceLocation, SourceLocation, std::string>> Made;
  StringRef Signature, Helper;
  bool Valid = true, NeedsReview = false, IsPublic = false;
};

/// \p Wanted, with a number added if the file of \p Loc already uses the name.
std::string unusedName(Unit &TU, SourceLocation Loc, StringRef Wanted);
/// Whether the text at \p Where serves other callers or instantiations too, for
/// which it may be right as it is. Callers don't matter to a function that has
/// allocated all of \p Buffers itself.
bool isSharedText(const Unit &TU, Occurrence Where,
                  ArrayRef<const Object *> Buffers = {});
/// Whether a C compiler reads \p In, or may: it stands in a `.h` file, and
/// nothing about it needs C++.
bool mayBeC(const Body &In);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FRAMEWORK_EDITS_H
