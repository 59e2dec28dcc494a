//===--- CheckedCall.cpp - Checking a call in a fix -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/CheckedCall.h"
#include "analysis/ast/Names.h"
#include "analysis/errors/Unstoppable.h"
#include "checks/framework/Wording.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Lex/HeaderSearch.h"

namespace clang::tidy::cuda {

static std::string definitionOf(StringRef Name, const StatusKind &Kind) {
  const std::string Report =
      Kind.Describe.empty()
          ? say("error %d\\n\", __FILE__, __LINE__, (int)status_")
          : say("error: %s\\n\", __FILE__, __LINE__, {0}(status_)",
                Kind.Describe);
  return say("#include <stdio.h>\n"
             "#include <stdlib.h>\n"
             "#ifndef {0}\n"
             "#define {0}(call) \\\n"
             "  do {{ \\\n"
             "    const {1} status_ = (call); \\\n"
             "    if (status_ != {2}) {{ \\\n"
             "      fprintf(stderr, \"%s:%d: {3} {4}); \\\n"
             "      exit(EXIT_FAILURE); \\\n"
             "    } \\\n"
             "  } while (0)\n"
             "#endif\n",
             Name, Kind.Type, Kind.Success, Kind.Library, Report);
}

static constexpr llvm::StringLiteral TorchHeader = "c10/cuda/CUDAException.h";

static bool mayStop(Unit &TU, Site At) {
  // A host-only checker would not compile for the device.
  return !runsOnDevice(At.In->Function) &&
         (!At.In->Function->isConstexpr() ||
          isLambdaCallOperator(At.In->Function)) &&
         !TU.get<Unstoppable>().holds(*At.In, At.At);
}

/// Whether PyTorch is in use at \p Loc. If so, \p Fix gets its checkers.
static bool takeTorchCheckers(Unit &TU, SourceLocation Loc, Edits &Fix) {
  if (TU.get<Names>().macroAt(Loc, TorchChecker)) {
    // A header cannot rely on what one of its includers happens to include.
    if (!TU.Context.getSourceManager().isWrittenInMainFile(Loc))
      Fix.addInclude(Loc, TorchHeader);
    return true;
  }
  if (!TU.get<Names>().macroAt(Loc, "TORCH_CHECK") ||
      llvm::none_of(TU.PP.getHeaderSearchInfo().search_dir_range(),
                    [&](const DirectoryLookup &Folder) {
                      return TU.PP.getFileManager()
                          .getOptionalFileRef(
                              (Folder.getName() + "/" + TorchHeader).str())
                          .has_value();
                    }))
    return false;
  Fix.addInclude(Loc, TorchHeader);
  return true;
}

/// Gives a program that has no checker one that exits. A library must not end
/// its host's process, and a header's macro would meet its includers'.
static std::optional<CheckedCall> addChecker(Unit &TU, Site At,
                                             SourceLocation Loc,
                                             const StatusKind &Kind,
                                             Edits &Fix) {
  const SourceManager &SM = TU.Context.getSourceManager();
  if (!TU.hasMain() || !SM.isWrittenInMainFile(Loc) ||
      TU.get<Checkers>().hasStyle(Kind) ||
      unusedName(TU, Loc, Kind.Checker) != Kind.Checker ||
      !TU.get<Names>().lookup({At.In->Function, Loc}, Kind.Checker).empty() ||
      anyStmt(At.At, [](const Stmt *S) {
        return isa<Expr>(S) && nameOf(storageOf(cast<Expr>(S))) == "status_";
      }))
    return std::nullopt;
  Fix.addHelper(Loc, Kind.Checker, definitionOf(Kind.Checker, Kind));
  return CheckedCall{Kind.Checker.str(), Kind.Checker.str() + "(", ")",
                     /*IsProjects=*/false};
}

std::optional<CheckedCall> checkedCall(Unit &TU, Site At, StringRef Function,
                                       const StatusKind &Kind,
                                       StringRef Configured, Edits &Fix) {
  if (!mayStop(TU, At))
    return std::nullopt;
  const SourceLocation Loc =
      TU.Context.getSourceManager().getFileLoc(At.At->getEndLoc());
  const bool IsConfigured = !Configured.empty() && Kind.isRuntime();
  std::optional<Checker> Own =
      IsConfigured ? TU.get<Checkers>().named(Configured, *At.In, At.At)
                   : TU.get<Checkers>().usableAt(*At.In, At.At, Kind);
  if (!Own && IsConfigured)
    return std::nullopt;
  if (!Own && Kind.isRuntime() && takeTorchCheckers(TU, Loc, Fix))
    Own = Checker{TorchChecker.str()};
  if (!Own)
    Own = TU.get<Checkers>().definedAt(*At.In, At.At, Kind);
  if (!Own)
    return addChecker(TU, At, Loc, Kind, Fix);
  for (size_t Mark; (Mark = Own->Extra.find("{}")) != std::string::npos;)
    Own->Extra.replace(Mark, 2, Function);
  return CheckedCall{Own->Name, Own->Name + "(", Own->Extra + ")",
                     /*IsProjects=*/true, Own->FitsUnbraced};
}

std::optional<std::string> launchCheck(Unit &TU, Site At, StringRef Configured,
                                       Edits &Fix) {
  if (Configured.empty() && mayStop(TU, At) &&
      takeTorchCheckers(
          TU, TU.Context.getSourceManager().getFileLoc(At.At->getEndLoc()),
          Fix))
    return "C10_CUDA_KERNEL_LAUNCH_CHECK();";
  const std::optional<CheckedCall> Check =
      checkedCall(TU, At, "kernel launch", runtimeStatus(), Configured, Fix);
  return Check ? std::optional(Check->statement("cudaGetLastError()"))
               : std::nullopt;
}

} // namespace clang::tidy::cuda
