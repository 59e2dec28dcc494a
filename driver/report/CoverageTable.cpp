//===--- CoverageTable.cpp - The output of --coverage ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/report/CoverageTable.h"
#include "support/Numbers.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::driver {

using enum Coverage::Extent;

void CoverageTable::add(const Coverage &Function) {
  Coverage &Row =
      Rows.try_emplace({Function.File, Function.Line, Function.Name}, Function)
          .first->second;
  if (Row.Reached < Function.Reached)
    Row = Function;
}

size_t CoverageTable::count(bool IsKernel, Coverage::Extent Reached) const {
  return llvm::count_if(
      llvm::make_second_range(Rows), [&](const Coverage &Row) {
        return Row.IsKernel == IsKernel &&
               (Row.Reached == Refused ? CutShort : Row.Reached) == Reached;
      });
}

std::string CoverageTable::cutShort() const {
  std::vector<std::string> Parts;
  for (const bool IsKernel : {true, false})
    if (const size_t Count = count(IsKernel, CutShort))
      Parts.push_back(counted(Count, IsKernel ? "kernel" : "function"));
  return llvm::join(Parts, " and ");
}

void CoverageTable::print(raw_ostream &OS) const {
  for (const Coverage &Row : llvm::make_second_range(Rows))
    if (Row.Reached == CutShort || Row.Reached == Refused)
      OS << Row.File << ":" << Row.Line << ": "
         << (Row.IsKernel ? "kernel '" : "function '") << Row.Name
         << "' was cut short: " << Row.Reason << "\n";
  const size_t Whole = count(true, Full), Unseen = count(true, Unlaunched),
               Cut = count(true, CutShort),
               Unused = count(true, Uninstantiated);
  OS << counted(Whole + Unseen + Cut + Unused, "kernel") << ": "
     << number(Whole) << " analysed in full, " << number(Unseen)
     << " with no launch in sight, " << number(Cut) << " cut short";
  if (Unused)
    OS << ", " << number(Unused) << " never instantiated";
  OS << "\n";
}

} // namespace clang::tidy::cuda::driver
