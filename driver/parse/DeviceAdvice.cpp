//===--- DeviceAdvice.cpp - Stock advice that breaks device code ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/parse/DeviceAdvice.h"
#include "support/Paths.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda::driver {
namespace {

class Surveyor : public DynamicRecursiveASTVisitor {
public:
  Surveyor(const SourceManager &SM, StringRef Directory,
           std::vector<DeviceAdvice::Function> &Found)
      : SM(SM), Directory(Directory), Found(Found) {
    ShouldVisitImplicitCode = true; // The call operators of lambdas.
  }

  bool TraverseDecl(Decl *D) override {
    if (!D ||
        (D->getLocation().isValid() && SM.isInSystemHeader(D->getLocation())))
      return true;
    unsigned AsmBefore = AsmStatements;
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    // Lambdas and constexpr functions are implicitly for the device too.
    const auto *Device = D->getAttr<CUDADeviceAttr>();
    bool IsKernel = D->hasAttr<CUDAGlobalAttr>();
    if (!IsKernel && !(Device && !Device->isImplicit()) &&
        !D->hasAttr<CUDAConstantAttr>())
      return true;
    auto [File, Begin] = SM.getDecomposedExpansionLoc(D->getBeginLoc());
    unsigned End =
        SM.getFileOffset(SM.getExpansionRange(D->getEndLoc()).getEnd());
    if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
        Method && Method->getParent()->isLambda())
      Begin = SM.getDecomposedExpansionLoc(Method->getParent()->getBeginLoc())
                  .second;
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
        Entry && Begin <= End)
      Found.push_back(
          {{absolutePath(Entry->getName(), Directory), Begin, End - Begin},
           IsKernel,
           AsmStatements > AsmBefore});
    return true;
  }

  bool VisitAsmStmt(AsmStmt *) override {
    ++AsmStatements;
    return true;
  }

private:
  const SourceManager &SM;
  StringRef Directory;
  std::vector<DeviceAdvice::Function> &Found;
  unsigned AsmStatements = 0;
};

/// Checks whose advice leads to functions or types that exist on the host only.
constexpr StringRef HostLibraryChecks[] = {
    "boost-use-ranges",
    "cppcoreguidelines-avoid-c-arrays",
    "hicpp-avoid-c-arrays",
    "llvm-use-ranges",
    "modernize-avoid-c-arrays",
    "modernize-min-max-use-initializer-list",
    "modernize-use-integer-sign-comparison",
    "modernize-use-ranges",
    "modernize-use-std-format",
    "modernize-use-std-print",
    "readability-use-anyofallof",
    "readability-use-std-min-max"};

} // namespace

void DeviceAdvice::survey(ASTContext &Context, StringRef Directory) {
  Surveyor(Context.getSourceManager(), Directory, Functions)
      .TraverseAST(Context);
}

bool DeviceAdvice::isHarmful(const Finding &F) const {
  bool Anywhere = llvm::is_contained(HostLibraryChecks, F.Check);
  // A kernel's reference parameter would refer to host memory.
  bool InKernels = F.Check == "performance-unnecessary-value-param";
  // Inline PTX writes through pointers that it takes as inputs.
  bool WithAsm = F.Check == "readability-non-const-parameter";
  return (Anywhere || InKernels || WithAsm) &&
         llvm::any_of(Functions, [&](const Function &Fn) {
           return Fn.Where.File == F.Main.File &&
                  F.Main.Offset - Fn.Where.Offset <= Fn.Where.Length &&
                  (Anywhere || (InKernels && Fn.IsKernel) ||
                   (WithAsm && Fn.HasAsm));
         });
}

} // namespace clang::tidy::cuda::driver
