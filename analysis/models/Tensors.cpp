//===--- Tensors.cpp - PyTorch's tensors ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/models/Models.h"

namespace clang::tidy::cuda {

using Result = std::optional<Value>;

// A tensor's first eight bytes point to its record, which points to its data
// and its shape. A caller's tensor gets all three when they are first read.
static constexpr int64_t DataAt = 0, ShapeAt = 8, PlaceAt = 16;
// A shape. Sizes that are counted from the end come before the first.
static constexpr int64_t MaxRank = 8, CountAt = 0, RankAt = 8,
                         SizesAt = 16 + 8 * MaxRank;

/// Where a tensor or its options put it. Anything else is not known.
enum Place : uint8_t { OnCpu = 1, OnGpu };

static StringRef classOf(const Expr *E) {
  return E ? nameOf(E->getType()->getAsCXXRecordDecl()) : "";
}

static bool isTensor(const Expr *E) {
  return classOf(E) == "Tensor" || classOf(E) == "TensorBase";
}

/// Follows a pointer to a part that code out of sight is taken to leave alone.
static Value partAt(Machine &M, const Value &Slot) {
  const Value Part = M.peek(Slot, M.Context.VoidPtrTy);
  if (Part.Target && !Part.Target->Initial)
    Part.Target->Initial = new Contents;
  return Part;
}

static Value newPart(Machine &M, const Value &Slot) {
  M.poke(Slot, 8, M.unknownOf(M.Context.VoidPtrTy));
  return partAt(M, Slot);
}

static Value shapeOf(Machine &M, const Value &Tensor) {
  return partAt(M, partAt(M, Tensor).plus(ShapeAt));
}

static Term numberAt(Machine &M, const Value &Slot) {
  return M.peek(Slot, M.Context.getSizeType()).Number;
}

/// Names a symbol as the user would ask for it, such as `x.size(0)`.
static Term named(Machine &M, const Term &Number, const Invocation &Call,
                  const Twine &Method) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call.Site);
  const StringRef Tensor =
      Member ? nameOf(storageOf(Member->getImplicitObjectArgument())) : "";
  if (Number.isInput() && Number.node()->Name.empty() && !Tensor.empty())
    Number.node()->Name = M.Context.backupStr((Tensor + "." + Method).str());
  return Number;
}

static Value dataOf(Machine &M, const Invocation &Call) {
  const Value Data =
      M.peek(partAt(M, *Call.This).plus(DataAt), M.Context.VoidPtrTy);
  const QualType Element = Call.Site->getType()->getPointeeType();
  // The call throws unless the tensor has such elements.
  if (Object *Buffer = Data.Target; Buffer && !Buffer->Blurred &&
                                    Buffer->Element.isNull() &&
                                    M.bytesOf(Element)) {
    Buffer->Element = Element.getUnqualifiedType();
    Buffer->Extent =
        numberAt(M, shapeOf(M, *Call.This).plus(CountAt)) * M.bytesOf(Element);
    Buffer->Extent.SizeOfPower = Term::MixedUnits;
    if (const Object *Handle = Call.This->Target; Handle && Handle->IsVariable)
      Buffer->Name = Handle->Name;
  }
  return Data;
}

static Result callTensor(Machine &M, Invocation &Call) {
  if (!Call.This)
    return std::nullopt;
  const StringRef Name = nameOf(Call.Callee);
  const Value This = *Call.This;
  if (isa<CXXConstructorDecl>(Call.Callee) ||
      Call.Callee->getOverloadedOperator() == OO_Equal) {
    // Assigning to a temporary, as in `t[0] = u`, copies the elements.
    if (Call.Args.size() != 1 || !isTensor(Call.written(0)) ||
        cast<CXXMethodDecl>(Call.Callee)->getRefQualifier() == RQ_RValue)
      return std::nullopt;
    M.poke(This, 8, partAt(M, Call.Args[0]));
    return This;
  }
  if (Name == "data_ptr" || Name == "const_data_ptr" ||
      Name == "mutable_data_ptr")
    return dataOf(M, Call);
  if (Name == "numel")
    return named(M, numberAt(M, shapeOf(M, This).plus(CountAt)), Call,
                 "numel()");
  if (Name == "dim")
    return numberAt(M, shapeOf(M, This).plus(RankAt));
  if (auto Axis = Call.arg(0).Number.constant();
      Name == "size" && Axis >= -MaxRank && Axis < MaxRank) {
    const Value Shape = shapeOf(M, This);
    const int64_t Rank =
        *Axis < 0 ? numberAt(M, Shape.plus(RankAt)).constant().value_or(0) : 0;
    return named(M, numberAt(M, Shape.plus(SizesAt + 8 * (*Axis + Rank))), Call,
                 "size(" + Twine(*Axis) + ")");
  }
  if (Name == "sizes") {
    const Value Shape = shapeOf(M, This);
    M.poke(Call.Result, 8, Shape.plus(SizesAt));
    M.poke(Call.Result.plus(8), 8, numberAt(M, Shape.plus(RankAt)));
    return Call.Result;
  }
  if (Name == "options") {
    M.poke(Call.Result, 1, numberAt(M, partAt(M, This).plus(PlaceAt)));
    return Call.Result;
  }
  // A method that works in place may give it another shape and other memory.
  if (Name.ends_with("_") && Name != "zero_" && Name != "fill_" &&
      Name != "copy_")
    M.forget(partAt(M, This));
  return std::nullopt;
}

static Result callList(Machine &M, Invocation &Call) {
  if (!Call.This)
    return std::nullopt;
  const Expr *First = Call.Args.size() == 1 ? Call.written(0) : nullptr;
  if (Call.Callee->getOverloadedOperator() == OO_Subscript)
    return M.peek(*Call.This, M.Context.VoidPtrTy)
        .plus(Call.arg(0).Number * M.bytesOf(Call.Site->getType()));
  if (!isa<CXXConstructorDecl>(Call.Callee) || !First)
    return std::nullopt;
  if (classOf(First) == "initializer_list") {
    M.copyContents(*Call.This, Call.Args[0], 16);
  } else if (First->isGLValue() && First->getType()->isIntegerType()) {
    M.poke(*Call.This, 8, Call.Args[0]);
    M.poke(Call.This->plus(8), 8, Term(1));
  } else {
    return std::nullopt;
  }
  return Value();
}

/// What the first argument of \p Call, which sets an option, makes of \p
/// Before.
static Term placeAfter(Machine &M, const Invocation &Call, const Term &Before) {
  const Expr *Given = Call.written(0);
  if (!Given ||
      llvm::is_contained({"dtype", "layout", "requires_grad", "memory_format"},
                         nameOf(Call.Callee)))
    return Before;
  if (const EnumDecl *Kind = Given->getType()->getAsEnumDecl();
      nameOf(Kind) == "ScalarType")
    return Before;
  Term Found;
  forEachStmt(Call.Args.size() == 1 ? Given : nullptr, [&](const Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    const StringRef Name =
        Ref && isLibrary(Ref->getDecl()) ? nameOf(Ref->getDecl()) : "";
    if (Name == "kCUDA" || Name == "kCPU")
      Found = Name == "kCPU" ? OnCpu : OnGpu;
  });
  return anyStmt(Given, llvm::IsaPred<ConditionalOperator>) ? Term() : Found;
}

/// Options keep their Place in their first byte.
static Result callOptions(Machine &M, Invocation &Call) {
  const bool Constructs = isa<CXXConstructorDecl>(Call.Callee);
  if (!Constructs && classOf(Call.Site) != "TensorOptions")
    return std::nullopt;
  const Term Before = Constructs || !Call.This
                          ? Term(OnCpu)
                          : M.peek(*Call.This, M.Context.CharTy).Number;
  const Value Made = Constructs ? *Call.This : Call.Result;
  M.poke(Made, 1, placeAfter(M, Call, Before));
  return Made;
}

static Value makeTensor(Machine &M, const Invocation &Call, const Term &Where) {
  const Value Record = newPart(M, Call.Result);
  Object &Data = M.Objects.create(Where.is(OnCpu)   ? Space::Heap
                                  : Where.is(OnGpu) ? Space::Device
                                                    : Space::Unknown);
  Data.From = Family::Container;
  Data.Origin = M.here(Call.Site);
  M.poke(Record.plus(DataAt), 8, {0, &Data});
  M.poke(Record.plus(PlaceAt), 8, Where);
  return Record;
}

static Result makeWithShape(Machine &M, Invocation &Call) {
  const auto *Options = llvm::find_if(Call.Written, [](const Expr *E) {
    return classOf(E) == "TensorOptions";
  });
  if (!isTensor(Call.Site) || !Call.Result.Target ||
      Options == Call.Written.end())
    return std::nullopt;
  const Value Sizes = M.peek(Call.Args[0], M.Context.VoidPtrTy);
  const auto Rank = numberAt(M, Call.Args[0].plus(8)).constant();
  const Value Record = makeTensor(
      M, Call,
      M.peek(Call.Args[Options - Call.Written.begin()], M.Context.CharTy)
          .Number);
  const Value Shape = newPart(M, Record.plus(ShapeAt));
  if (!Rank || Rank > MaxRank)
    return Call.Result;
  Term Count = 1;
  for (int64_t Axis = 0; Axis < *Rank; ++Axis) {
    const Term Size = numberAt(M, Sizes.plus(8 * Axis));
    M.poke(Shape.plus(SizesAt + 8 * Axis), 8, Size);
    Count = Count * Size;
  }
  M.poke(Shape.plus(CountAt), 8, Count);
  M.poke(Shape.plus(RankAt), 8, Term(*Rank));
  return Call.Result;
}

static Result makeLike(Machine &M, Invocation &Call) {
  if (!isTensor(Call.Site) || !Call.Result.Target || !isTensor(Call.written(0)))
    return std::nullopt;
  const bool SamePlace =
      llvm::all_of(Call.Written.drop_front(), llvm::IsaPred<CXXDefaultArgExpr>);
  const Value Shape = shapeOf(M, Call.Args[0]);
  const Term Where =
      SamePlace ? numberAt(M, partAt(M, Call.Args[0]).plus(PlaceAt)) : Term();
  M.poke(makeTensor(M, Call, Where).plus(ShapeAt), 8, Shape);
  return Call.Result;
}

ArrayRef<ModelEntry> tensorModels() {
  static constexpr ModelEntry Entries[] = {
      {"at::Tensor::*", callTensor, ModelEntry::Host},
      {"at::TensorBase::*", callTensor, ModelEntry::Host},
      {"c10::ArrayRef::*", callList, ModelEntry::Host},
      {"c10::HeaderOnlyArrayRef::*", callList, ModelEntry::Host},
      {"c10::TensorOptions::*", callOptions, ModelEntry::Host},
      {"c10::device", callOptions, ModelEntry::Host},
      {"c10::dtype", callOptions, ModelEntry::Host},
      {"at::empty", makeWithShape, ModelEntry::Host},
      {"at::zeros", makeWithShape, ModelEntry::Host},
      {"at::ones", makeWithShape, ModelEntry::Host},
      {"at::full", makeWithShape, ModelEntry::Host},
      {"torch::empty", makeWithShape, ModelEntry::Host},
      {"torch::zeros", makeWithShape, ModelEntry::Host},
      {"torch::ones", makeWithShape, ModelEntry::Host},
      {"torch::full", makeWithShape, ModelEntry::Host},
      {"at::empty_like", makeLike, ModelEntry::Host},
      {"at::zeros_like", makeLike, ModelEntry::Host},
      {"at::ones_like", makeLike, ModelEntry::Host},
      {"torch::empty_like", makeLike, ModelEntry::Host},
      {"torch::zeros_like", makeLike, ModelEntry::Host},
      {"torch::ones_like", makeLike, ModelEntry::Host},
  };
  return Entries;
}

} // namespace clang::tidy::cuda
