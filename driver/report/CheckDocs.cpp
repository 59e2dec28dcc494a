//===--- CheckDocs.cpp - The checks' pages, built in ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/CheckDocs.h"

namespace clang::tidy::cuda::driver {
std::optional<StringRef> checkDocumentation(StringRef Check) {
#define PAGE(Name, Text)                                                       \
  if (Check == (Name))                                                         \
    return Text;
#include "CheckDocs.inc"
#undef PAGE
  return std::nullopt;
}

} // namespace clang::tidy::cuda::driver
