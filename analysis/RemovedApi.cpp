//===--- RemovedApi.cpp - What CUDA no longer has -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/RemovedApi.h"
#include "analysis/Api.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

using enum RemovedName::Form;

// clang-format off
static constexpr llvm::StringLiteral TextureObject = "a texture object from 'cudaCreateTextureObject'";
static constexpr RemovedName Table[] = {
  {"cudaThreadSynchronize", Function, 13, "cudaDeviceSynchronize", true},
  {"cudaThreadExit", Function, 13, "cudaDeviceReset", true},
  {"cudaThreadSetLimit", Function, 13, "cudaDeviceSetLimit", true},
  {"cudaThreadGetLimit", Function, 13, "cudaDeviceGetLimit", true},
  {"cudaThreadSetCacheConfig", Function, 13, "cudaDeviceSetCacheConfig", true},
  {"cudaThreadGetCacheConfig", Function, 13, "cudaDeviceGetCacheConfig", true},
  {"cudaLaunchCooperativeKernelMultiDevice", Function, 13, "one 'cudaLaunchCooperativeKernel' a device"},
  {"cudaSetDoubleForDevice", Function, 13, "the value as it is"},
  {"cudaSetDoubleForHost", Function, 13, "the value as it is"},
  {"cudaProfilerInitialize", Function, 12, "Nsight Systems' own options"},
  {"cudaBindTexture", Function, 12, TextureObject},
  {"cudaBindTexture2D", Function, 12, TextureObject},
  {"cudaBindTextureToArray", Function, 12, TextureObject},
  {"cudaBindTextureToMipmappedArray", Function, 12, TextureObject},
  {"cudaGetTextureReference", Function, 12, TextureObject},
  {"cudaGetTextureAlignmentOffset", Function, 12, TextureObject},
  {"cudaUnbindTexture", Function, 12, "'cudaDestroyTextureObject'"},
  {"cudaBindSurfaceToArray", Function, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"cudaGetSurfaceReference", Function, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"texture", Template, 12, TextureObject},
  {"surface", Template, 12, "a surface object from 'cudaCreateSurfaceObject'"},
  {"__shfl", Maskless, 13, "__shfl_sync"},
  {"__shfl_up", Maskless, 13, "__shfl_up_sync"},
  {"__shfl_down", Maskless, 13, "__shfl_down_sync"},
  {"__shfl_xor", Maskless, 13, "__shfl_xor_sync"},
  {"__any", Maskless, 13, "__any_sync"},
  {"__all", Maskless, 13, "__all_sync"},
  {"__ballot", Maskless, 13, "__ballot_sync"},
  {"clockRate", DeviceProperty, 13, "cudaDevAttrClockRate"},
  {"memoryClockRate", DeviceProperty, 13, "cudaDevAttrMemoryClockRate"},
  {"computeMode", DeviceProperty, 13, "cudaDevAttrComputeMode"},
  {"deviceOverlap", DeviceProperty, 13, "cudaDevAttrAsyncEngineCount"},
  {"kernelExecTimeoutEnabled", DeviceProperty, 13, "cudaDevAttrKernelExecTimeout"},
  {"singleToDoublePrecisionPerfRatio", DeviceProperty, 13, "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
  {"maxTexture1DLinear", DeviceProperty, 13, "cudaDevAttrMaxTexture1DLinearWidth"},
  {"cutil.h", Header, 0, "your own error check, and CUDA events for timing"},
  {"cutil_inline.h", Header, 0, "your own error check, and CUDA events for timing"},
  {"cutil_inline_runtime.h", Header, 0, "your own error check"},
  {"cutil_gl_inline.h", Header, 0, "'helper_gl.h' from NVIDIA's CUDA samples"},
  {"cutil_gl_error.h", Header, 0, "'helper_gl.h' from NVIDIA's CUDA samples"},
  {"cutil_math.h", Header, 0, "'helper_math.h' from NVIDIA's CUDA samples"},
  {"shrUtils.h", Header, 0, "'helper_functions.h' from NVIDIA's CUDA samples"},
  {"shrQATest.h", Header, 0, "'helper_functions.h' from NVIDIA's CUDA samples"},
  {"nvToolsExt.h", Header, 13, "'nvtx3/nvToolsExt.h'"},
};
// clang-format on

llvm::ArrayRef<RemovedName> removedNames() { return Table; }

const RemovedName *findRemovedName(StringRef Name) {
  static const llvm::StringMap<const RemovedName *> ByName = [] {
    llvm::StringMap<const RemovedName *> Map;
    for (const RemovedName &Row : Table)
      Map[Row.Name] = &Row;
    return Map;
  }();
  return ByName.lookup(Name);
}

const RemovedName *findRemovedHeader(StringRef Included) {
  const RemovedName *Row =
      Included.starts_with("nvtx3")
          ? nullptr
          : findRemovedName(llvm::sys::path::filename(Included));
  return Row && Row->Is == Header ? Row : nullptr;
}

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
