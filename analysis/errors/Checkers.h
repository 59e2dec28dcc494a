//===--- Checkers.h - The project's way to check a call ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H
#define CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H

#include "analysis/ast/Directives.h"
#include "analysis/errors/CheckerShape.h"

namespace clang::tidy::cuda {

/// A macro or function that the project wraps whole calls in.
struct Checker {
  std::string Name;
  /// What follows the call among its arguments; `{}` stands for a description.
  std::string Extra;
  bool FitsUnbraced = true;
};

class Checkers {
public:
  explicit Checkers(Unit &TU);

  /// The commonest checker for \p Kind that is right around \p Call, or beside
  /// it, in every build.
  std::optional<Checker> usableAt(const Body &In, const Expr *Call,
                                  const StatusKind &Kind);
  /// Likewise, among those that are defined and that nothing here uses yet.
  std::optional<Checker> definedAt(const Body &In, const Expr *Call,
                                   const StatusKind &Kind);
  /// The checker \p Name, which the user vouches for, if it compiles there.
  std::optional<Checker> named(StringRef Name, const Body &In,
                               const Expr *Call);
  /// Whether calls of \p Kind are wrapped in anything, usable or not.
  bool hasStyle(const StatusKind &Kind) const;

private:
  struct Candidate {
    std::string Name, Extra;
    /// Null if nothing uses it yet.
    const StatusKind *Kind = nullptr;
    unsigned Uses = 0;
    /// Its first use in each function.
    std::map<const Body *, SourceLocation> UsedIn;
    std::set<std::pair<FileID, Directives::Conditions>> UsedUnder;
  };

  void observe(const Body &In, const CallExpr *Call, const StatusKind &Kind);
  std::vector<Candidate> findUnused();
  std::optional<Checker> firstFit(ArrayRef<Candidate> Candidates,
                                  const Body &In, const Expr *Call,
                                  const StatusKind &Kind);
  const CheckerShape &shapeAt(const Candidate &C, SourceLocation Loc);
  bool isAlwaysThere(const Candidate &C, const Body &In, SourceLocation Loc);
  bool findsItsNames(const Candidate &C, const CheckerShape &Shape,
                     const Body &In, SourceLocation Loc);
  bool delegatesCheck(const Candidate &C, const CheckerShape &Shape,
                      const Body &In, SourceLocation Loc,
                      const StatusKind &Kind);
  bool mayCall(const FunctionDecl *From, const Body &To);

  Unit &TU;
  std::vector<Candidate> Found;
  std::optional<std::vector<Candidate>> Unused;
  std::map<std::tuple<std::string, std::string, const MacroInfo *>,
           CheckerShape>
      Shapes;
  std::map<const Body *, llvm::SetVector<const Body *>> Callees;
};

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_ANALYSIS_ERRORS_CHECKERS_H
