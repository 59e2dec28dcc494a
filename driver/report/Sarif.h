//===--- Sarif.h - SARIF 2.1.0 ----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_REPORT_SARIF_H
#define CUDA_TIDY_DRIVER_REPORT_SARIF_H

#include "driver/report/Identity.h"
#include "llvm/Support/JSON.h"

namespace clang::tidy::cuda::driver {
/// Writes a log of one run. Clang's own writer knows neither fixes nor help.
class SarifLog {
public:
  /// Gives a file's path from the root, or its absolute path.
  using PathMap = std::function<std::string(StringRef)>;

  SarifLog(std::string Root, SourceTexts &Texts, PathMap PathOf)
      : Root(std::move(Root)), Texts(Texts), PathOf(std::move(PathOf)) {}

  /// One result at a time is in memory.
  void write(ArrayRef<Finding> Findings, Identifier &Names, raw_ostream &OS);

private:
  llvm::json::Object result(const Finding &F, const std::string &Fingerprint);
  unsigned ruleIndex(const std::string &Check);
  llvm::json::Object artifact(StringRef File);
  llvm::json::Object location(const Message &M);
  llvm::json::Object fix(const Finding &F, const Message &M);

  std::string Root;
  SourceTexts &Texts;
  PathMap PathOf;
  llvm::StringMap<unsigned> RuleIndices;
  llvm::json::Array Rules, Failures;
  llvm::StringMap<std::vector<std::string>> LineHashes;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_REPORT_SARIF_H
