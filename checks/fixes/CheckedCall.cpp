//===--- CheckedCall.cpp - Writing a call that is checked -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fixes/CheckedCall.h"
#include "checks/framework/Wording.h"
#include "clang/Lex/Preprocessor.h"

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

CheckedCall checkedCall(Unit &TU, const Body &In, SourceLocation Loc,
                        StringRef Function, const StatusKind &Kind,
                        StringRef Configured, Edits &Fix) {
  Loc = TU.Context.getSourceManager().getFileLoc(Loc);
  // A host-only checker would not compile for the device.
  if (runsOnDevice(In.Function) || In.Function->isConstexpr())
    Fix.withhold();
  if (!Configured.empty() && Kind.isRuntime())
    return {Configured.str(), Configured.str() + "(", ")", /*IsProjects=*/true};
  if (const Checker *Own = TU.get<Checkers>().usableAt(In, Loc, Kind)) {
    std::string Extra = Own->Extra;
    for (size_t At; (At = Extra.find("{}")) != std::string::npos;)
      Extra.replace(At, 2, Function);
    return {Own->Name, Own->Name + "(", Extra + ")", /*IsProjects=*/true,
            Own->FitsUnbraced};
  }
  // A header's macro must not take a name that its includers may want.
  const SourceManager &SM = TU.Context.getSourceManager();
  const StringRef File = SM.getFilename(Loc);
  const bool IsHeader = !SM.isWrittenInMainFile(Loc) || File.ends_with("h") ||
                        File.ends_with(".hpp");
  const IdentifierInfo *Plain = TU.PP.getIdentifierInfo(Kind.Checker);
  const bool Taken =
      unusedName(TU, Loc, Kind.Checker) != Kind.Checker ||
      !TU.Context.getTranslationUnitDecl()->lookup(Plain).empty();
  const std::string Name =
      (Kind.Checker + (IsHeader || Taken ? "_OR_EXIT" : "")).str();
  if (!TU.PP.getMacroDefinitionAtLoc(TU.PP.getIdentifierInfo(Name), Loc) ||
      !SM.getBufferData(SM.getFileID(Loc)).contains("#define " + Name))
    Fix.addToPreamble(Loc, definitionOf(Name, Kind));
  return {Name, Name + "(", ")"};
}

} // namespace clang::tidy::cuda
