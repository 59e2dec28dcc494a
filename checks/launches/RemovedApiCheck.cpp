//===--- RemovedApiCheck.cpp - cuda-tidy ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/ast/RemovedUses.h"
#include "checks/framework/Checks.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

namespace {

/// What only the preprocessor sees. All of it comes with a compile error.
struct Directives {
  std::vector<FileID> UserFiles;
  std::vector<SourceRange> Skipped;
  std::vector<RemovedUse> MissingHeaders;
};

class Recorder : public PPCallbacks {
public:
  Recorder(const SourceManager &SM, Directives &Into) : SM(SM), Into(Into) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && Kind == SrcMgr::C_User &&
        SM.getFileEntryRefForID(File))
      Into.UserFiles.push_back(File);
  }
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!SM.isInSystemHeader(Range.getBegin()))
      Into.Skipped.push_back(Range);
  }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange Written, OptionalFileEntryRef File,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (const RemovedName *Header = File ? nullptr : findRemovedHeader(Name))
      Into.MissingHeaders.push_back({Header, Written.getBegin()});
  }

private:
  const SourceManager &SM;
  Directives &Into;
};

class RemovedApiCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor *ModuleExpanderPP) override {
    CudaCheck::registerPPCallbacks(SM, PP, ModuleExpanderPP);
    PP->addPPCallbacks(std::make_unique<Recorder>(SM, Seen));
  }

private:
  void analyze(Unit &TU) override;

  Directives Seen;
};

} // namespace

static std::string describe(const RemovedName &What) {
  switch (What.Is) {
  case RemovedName::Maskless:
    return say("'{0}' has no lane mask, and no target since Volta supports it; "
               "use '{1}'",
               What.Name, What.Replacement);
  case RemovedName::Template:
    return say("{0} references were removed in CUDA {1}; use {2}", What.Name,
               What.Major, What.Replacement);
  case RemovedName::DeviceProperty:
    return say("'cudaDeviceProp::{0}' was removed in CUDA {1}; use "
               "'cudaDeviceGetAttribute' with '{2}'",
               What.Name, What.Major, What.Replacement);
  default:
    return say("'{0}' {1}; use {2}", What.Name,
               What.Major ? say("was removed in CUDA {0}", What.Major)
                          : "came with the old CUDA SDK and is in no toolkit",
               What.Renames ? say("'{0}'", What.Replacement)
                            : What.Replacement.str());
  }
}

void RemovedApiCheck::analyze(Unit &TU) {
  const SourceManager &SM = TU.Context.getSourceManager();
  std::vector<RemovedUse> Uses = Seen.MissingHeaders;
  llvm::append_range(Uses, removedUses(TU, Seen.UserFiles, Seen.Skipped));
  for (const RemovedUse &Use : Uses) {
    Finding F(Use.Loc, describe(*Use.What));
    Edits Fix(TU.Context);
    const SourceLocation Name = SM.getSpellingLoc(Use.Loc);
    const auto Open = Lexer::findNextToken(Name, SM, TU.Context.getLangOpts());
    if (Use.What->Renames) {
      Fix.replace(SourceRange(Name), Use.What->Replacement);
      F.suggest(say("call '{0}'", Use.What->Replacement), Fix);
    } else if (Use.What->Is == RemovedName::Maskless && Open &&
               Open->is(tok::l_paren)) {
      Fix.replace(SourceRange(Name, Open->getLocation()),
                  say("{0}(0xffffffff, ", Use.What->Replacement));
      F.suggest("name all the lanes, if the whole warp makes this call", Fix);
    }
    report(F);
  }
}

CUDA_TIDY_DEFINE_CHECK(RemovedApi)

} // namespace clang::tidy::cuda
