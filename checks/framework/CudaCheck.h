//===--- CudaCheck.h - What all cuda-* checks share -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_CHECKS_FRAMEWORK_CUDACHECK_H
#define CUDA_TIDY_CHECKS_FRAMEWORK_CUDACHECK_H

#include "checks/framework/Edits.h"
#include "checks/framework/Wording.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace clang::tidy::cuda {

/// A warning, its notes and its fix, gathered before any of it is shown.
class Finding {
public:
  Finding(SourceLocation Loc, std::string Message)
      : Loc(Loc), Identity(Loc), Message(std::move(Message)) {}
  /// Notes the calls that lead to \p Where.
  Finding(Event Where, std::string Message);

  Finding &note(SourceLocation At, std::string Text);
  /// Also notes the calls that lead to \p Where.
  Finding &note(Event Where, std::string Text);
  Finding &noteCalls(const Trail *Via);
  /// Says where \p O was allocated or declared.
  Finding &noteOrigin(const Object *O);
  Finding &noteLaunch(const Launch *L);
  Finding &noteScenario(const Scenario &When);
  /// A fix that keeps the program's meaning.
  Finding &fix(Edits Changes) { return suggest("", std::move(Changes)); }
  /// A fix that needs review.
  Finding &suggest(std::string Text, Edits Changes);

private:
  friend class CudaCheck;
  SourceLocation Loc, Identity;
  std::string Message;
  std::vector<std::pair<SourceLocation, std::string>> Notes;
  std::optional<Edits> Fix;
  std::string FixNote;
};

/// A check that asks the shared analyses once for each translation unit.
class CudaCheck : public ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  bool isLanguageVersionSupported(const LangOptions &Language) const final {
    return Language.CPlusPlus;
  }
  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor *ModuleExpanderPP) override;
  void registerMatchers(ast_matchers::MatchFinder *Finder) final;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) final;
  void onEndOfTranslationUnit() final { Facts.reset(); }

protected:
  virtual void analyze(Unit &TU) = 0;
  /// Options that are off by default. GCC and Clang mangle `Options.get<bool>`
  /// differently, so it links only with the compiler that built LLVM.
  bool flag(StringRef Name) const;
  void storeFlag(ClangTidyOptions::OptionMap &Map, StringRef Name,
                 bool On) const {
    Options.store(Map, Name, StringRef(On ? "true" : "false"));
  }
  /// A second finding for the same place in the text only adds its notes.
  void report(const Finding &F);

private:
  void show(const Finding &F);

  Preprocessor *Preprocessed = nullptr;
  std::shared_ptr<Unit> Facts;
  llvm::MapVector<SourceLocation, Finding> Reported;
};

/// Gives the next run of the checks on \p Context the user's top-level
/// declarations, so that its traversal scope can be empty.
void setUserDecls(ASTContext &Context, std::vector<Decl *> Decls);
/// For a parse that leaves library templates uninstantiated until asked. Call
/// it after setUserDecls.
void setBodyLoader(ASTContext &Context, BodyLoader Load);
/// Puts a helper or include in every fix that needs it, for a tool that applies
/// identical edits once.
void repeatSharedEdits();

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_CHECKS_FRAMEWORK_CUDACHECK_H
