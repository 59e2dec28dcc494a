//===--- Presentation.h - Findings as an editor shows them ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_LSP_PRESENTATION_H
#define CUDA_TIDY_DRIVER_LSP_PRESENTATION_H

#include "driver/fix/EditSet.h"
#include "driver/report/SourceText.h"
#include "driver/run/Analyse.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

namespace clang::tidy::cuda::driver {

/// The absolute path of the file at \p Uri.
std::string pathOf(const llvm::lsp::URIForFile &Uri);
inline constexpr llvm::StringLiteral FixAllKind = "source.fixAll.cuda-tidy";

/// The diagnostics, fixes and hover texts of one version of a document. They
/// are plain JSON, since LLVM's diagnostic has no place for the check's name.
class Presentation {
public:
  Presentation(llvm::lsp::URIForFile Uri, std::string Text);

  SourceTexts &texts() { return Texts; }

  /// Compile errors are left to the C++ server that runs beside us, and so are
  /// findings with no place in this document.
  void add(const Finding &F);

  llvm::json::Array diagnostics();

  /// Tells whether the editor holds text for a file other than what was read.
  using StaleTest = llvm::function_ref<bool(StringRef File, StringRef Text)>;

  /// The fixes of the diagnostics on the lines of \p Where.
  llvm::json::Array quickFixes(llvm::lsp::Range Where, StaleTest IsStale);
  /// One action with all safe fixes that fit together; empty if there are none.
  llvm::json::Array fixAll(StaleTest IsStale);

  llvm::json::Value hover(llvm::lsp::Position Where) const;

private:
  struct Item {
    Finding Found;
    llvm::lsp::Range Where;
  };

  bool isOwn(StringRef File) const;
  llvm::lsp::URIForFile uriOf(StringRef File) const;
  const SourceText &textOf(StringRef File);
  llvm::json::Object diagnostic(const Item &I);
  bool isApplicable(ArrayRef<Edit> Fix, StaleTest IsStale);
  llvm::json::Object workspaceEdit(const EditSet &Edits);

  llvm::lsp::URIForFile Uri;
  std::string Path;
  SourceTexts Texts;
  std::vector<Item> Items;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_LSP_PRESENTATION_H
