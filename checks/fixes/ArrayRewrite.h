//===--- ArrayRewrite.h - Flat indexing for arrays of arrays ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H
#define CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H

#include "analysis/ast/Names.h"
#include "checks/framework/Edits.h"

namespace clang::tidy::cuda {

/// The type of an array, or of a pointer to arrays, as it is written, followed
/// through typedefs.
class WrittenArray {
public:
  explicit WrittenArray(const VarDecl *Var);

  /// How many lengths it has. A parameter's first, which decays, is left out.
  size_t rank() const { return Lengths.size(); }
  /// The lengths from \p First on, as factors that mean the same at \p To.
  std::optional<std::vector<std::string>> lengthsAt(Unit &TU, Names::Place To,
                                                    size_t First = 0) const;
  /// The element's type, in words that mean the same at \p To.
  std::optional<std::string> elementAt(Unit &TU, Names::Place To) const;
  /// Declares the parameter as a pointer to elements, in its own words.
  void flattenDeclaration(Unit &TU, Edits &Fix) const;

private:
  struct Length {
    const Expr *Value;
    const DeclContext *Scope;
  };

  /// Whether every build that compiles \p Loc declares the type so.
  bool holdsAt(Unit &TU, SourceLocation Loc) const;

  const VarDecl *Var;
  /// Where the pieces of the type are written.
  SmallVector<SourceLocation, 4> Pieces;
  SmallVector<Length, 2> Lengths;
  TypeLoc Element;
  const DeclContext *ElementScope;
  /// The declarator's own brackets and parentheses, and the typedef it names.
  SmallVector<SourceRange, 4> Brackets;
  SourceRange Alias;
  /// Qualifiers that typedefs add to the element.
  Qualifiers Inherited;
  bool HasStar = false, IsUnderstood = true;
};

/// Whether all subscripts of \p Use, an array with \p Rank of them, are plain
/// integers that may be evaluated in any order.
bool hasPlainSubscripts(Unit &TU, const Body &In, const Expr *Use, size_t Rank);

/// Rewrites \p Use, the start of `a[i][j]` or `(*a)[j]`, as
/// `a[i * Length + j]`, multiplied by \p Stride unless that is empty.
/// \p Lengths are those of all the dimensions but the first. Returns the whole
/// element expression, or null if the use is anything else. The subscripts must
/// be plain in every instantiation.
const Expr *flatten(Unit &TU, const Body &In, const Expr *Use,
                    ArrayRef<std::string> Lengths, StringRef Stride,
                    Edits &Fix);

/// Appends \p Text to the list that the parenthesis at \p Close ends.
void appendToList(SourceLocation Close, bool IsEmpty, StringRef Text,
                  Edits &Fix);

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FIXES_ARRAYREWRITE_H
