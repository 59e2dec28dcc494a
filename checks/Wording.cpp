//===--- Wording.cpp - Numbers and names in messages ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/Wording.h"

namespace clang::tidy::cuda {

std::string number(int64_t Value) { return say("{0:N}", Value); }

std::string bytes(int64_t Value) {
  if (Value < KiB || (Value < KiB * KiB && Value % KiB))
    return number(Value) + (Value == 1 ? " byte" : " bytes");
  unsigned Unit = 0;
  for (; Unit < 3 && Value >> (10 * Unit + 20); ++Unit) {
  }
  const int64_t Size = KiB << 10 * Unit;
  return (Value % Size ? say("{0:F1}", double(Value) / Size)
                       : number(Value / Size)) +
         " " + "KMGT"[Unit] + "iB";
}

std::string quoted(const NamedDecl *D) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  D->getNameForDiagnostic(Out, D->getASTContext().getPrintingPolicy(),
                          /*Qualified=*/false);
  // Template arguments can run to pages.
  return "'" + (Name.size() > 80 ? D->getNameAsString() + "<...>" : Name) + "'";
}

std::string quoted(QualType Type, const ASTContext &Context) {
  return "'" +
         Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy()) +
         "'";
}

std::string nameOr(const Object *O, StringRef Otherwise) {
  return O && !nameOf(O->Name).empty() ? quoted(O->Name) : Otherwise.str();
}

std::string memoryKind(const Object &O) {
  switch (O.Where) {
  case Space::Stack:
    return "host stack memory";
  case Space::Heap:
    return "host heap memory";
  case Space::Static:
    return "static host memory";
  case Space::Pinned:
    return "pinned host memory";
  case Space::Managed:
    return "managed memory";
  case Space::Device:
    return "device memory";
  case Space::Symbol:
    return "a device variable";
  default:
    return "memory";
  }
}

static std::string coordinates(const std::array<int64_t, 3> &At) {
  return At[2] ? say("({0}, {1}, {2})", At[0], At[1], At[2])
               : say("({0}, {1})", At[0], At[1]);
}

std::string threads(const ThreadId &First, const ThreadId &Last) {
  auto Name = [](const ThreadId &Id) {
    return Id.Global ? number(*Id.Global) : coordinates(Id.Thread);
  };
  return (First.Lane == Last.Lane
              ? "thread " + Name(First)
              : "threads " + Name(First) + " to " + Name(Last)) +
         (First.Global ? "" : " of block " + coordinates(First.Block));
}

} // namespace clang::tidy::cuda
