//===--- Matrices.cpp - Tiles that a warp loads and stores ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/models/Models.h"

namespace clang::tidy::cuda {

/// Which lane takes which element is not specified, and does not matter, as the
/// warp moves the tile as one. Each is given an equal piece of a row.
template <AccessKind Kind>
static std::optional<Value> moveTile(Machine &M, Invocation &Call) {
  const unsigned Memory = Kind == AccessKind::Read;
  if (Call.Written.size() < 3)
    return std::nullopt;
  const auto *Fragment = specializationOf(Call.Written[!Memory]->getType());
  const QualType Element = Call.Written[Memory]->getType()->getPointeeType();
  if (!Fragment || Fragment->getTemplateArgs().size() != 6 ||
      Element.isNull() || Element->isVoidType())
    return std::nullopt;
  const TemplateArgumentList &Shape = Fragment->getTemplateArgs();
  auto Size = [&](unsigned Index) {
    return Shape[Index].getAsIntegral().getExtValue();
  };
  auto Is = [&](unsigned Index, StringRef Tag) {
    return nameOf(Shape[Index].getAsType()->getAsCXXRecordDecl()) == Tag;
  };
  int64_t Rows = Size(Is(0, "matrix_b") ? 3 : 1),
          Columns = Size(Is(0, "matrix_a") ? 3 : 2);
  // An accumulator's layout is an argument, and `mem_row_major` is 0.
  const auto ByColumn = Call.Args.size() > 3 ? Call.Args[3].Number.constant()
                                             : Is(5, "col_major");
  if (!ByColumn || Rows * Columns < WarpSize)
    return std::nullopt;
  if (*ByColumn)
    std::swap(Rows, Columns);
  const int64_t Piece = Rows * Columns / WarpSize;
  const Term Lane = Term::apply(Op::Rem, M.shape()->rank(), WarpSize),
             First = Term::apply(Op::Rem, Lane, Rows) * Call.Args[2].Number +
                     Term::apply(Op::Div, Lane, Rows) * Piece;
  M.onSync(Sync::WarpBarrier, Call.Site);
  M.onAccess(Call.Args[Memory].plus(First * M.bytesOf(Element)),
             Piece * M.bytesOf(Element), Kind, Call.Site, {});
  M.onSync(Sync::WarpBarrier, Call.Site);
  return Value();
}

ArrayRef<ModelEntry> matrixModels() {
  static constexpr ModelEntry Entries[] = {
      {"nvcuda::load_matrix_sync", moveTile<AccessKind::Read>,
       ModelEntry::Device},
      {"nvcuda::store_matrix_sync", moveTile<AccessKind::Write>,
       ModelEntry::Device}};
  return Entries;
}

} // namespace clang::tidy::cuda
