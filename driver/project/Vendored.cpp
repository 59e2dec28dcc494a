//===--- Vendored.cpp - Others' code in the project's tree ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/project/Vendored.h"
#include "driver/project/SourceTree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::driver {

namespace path = llvm::sys::path;

static bool isVendorName(StringRef Folder) {
  std::string Name = Folder.lower();
  llvm::erase_if(Name, [](char C) { return !llvm::isAlnum(C); });
  return llvm::is_contained({"thirdparty", "3rdparty", "vendor", "vendored",
                             "external", "externals", "extern", "deps",
                             "sitepackages", "distpackages"},
                            StringRef(Name));
}

Vendored::Vendored(ArrayRef<std::string> Named) {
  for (const std::string &Given : Named)
    for (const std::string &Path : {absolutePath(Given), realPath(Given)})
      for (StringRef At = Path; !At.empty(); At = path::parent_path(At))
        Known[At] = false;
}

bool Vendored::holds(StringRef Folder) {
  if (auto Found = Known.find(Folder); Found != Known.end())
    return Found->second;
  const StringRef Parent = path::parent_path(Folder);
  const bool Is = !Parent.empty() &&
                  (isVendorName(path::filename(Folder)) || holds(Parent) ||
                   (llvm::sys::fs::exists(Folder + "/.git") &&
                    !checkoutRoot(Parent).empty()));
  return Known[Folder] = Is;
}

bool Vendored::contains(StringRef File) {
  return !File.empty() && holds(path::parent_path(File));
}

} // namespace clang::tidy::cuda::driver
