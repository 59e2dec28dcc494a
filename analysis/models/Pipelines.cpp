//===--- Pipelines.cpp - Asynchronous copies and barriers in memory -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/models/Models.h"

namespace clang::tidy::cuda {

using Result = std::optional<Value>;

/// Pipelines of a wider scope also order threads, which is not followed.
static bool isThreadPipeline(QualType Type) {
  const auto *Class = specializationOf(Type);
  if (nameOf(Class) != "pipeline" ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return false;
  const TemplateArgument &Scope = Class->getTemplateArgs()[0];
  const EnumDecl *Scopes = Scope.getIntegralType()->getAsEnumDecl();
  return Scopes && llvm::any_of(Scopes->enumerators(), [&](const auto *Named) {
           return nameOf(Named) == "thread_scope_thread" &&
                  Named->getInitVal() == Scope.getAsIntegral();
         });
}

static Result makePipeline(Machine &M, Invocation &Call) {
  return isThreadPipeline(Call.Site->getType()) ? Result(Call.Result)
                                                : std::nullopt;
}

static Result callPipeline(Machine &M, Invocation &Call) {
  const auto *Method = cast<CXXMethodDecl>(Call.Callee);
  if (!Call.This || !isThreadPipeline(Method->getFunctionObjectParameterType()))
    return std::nullopt;
  const StringRef Name = nameOf(Method);
  if (Name == "producer_commit")
    M.onSync(Sync::Commit, Call.Site);
  else if (Name == "consumer_wait")
    M.onSync(Sync::AsyncWait, Call.Site, AllButOldest);
  else if (Name != "producer_acquire" && Name != "consumer_release")
    return std::nullopt;
  return Value();
}

static Result waitPrior(Machine &M, Invocation &Call) {
  const TemplateArgumentList *Given =
      Call.Callee->getTemplateSpecializationArgs();
  if (!Given || Given->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  M.onSync(Sync::AsyncWait, Call.Site,
           Given->get(0).getAsIntegral().getExtValue());
  return Value();
}

/// A size that promises an alignment is still a number.
static Result callAlignedSize(Machine &M, Invocation &Call) {
  if (!isa<CXXConstructorDecl>(Call.Callee))
    return Call.This ? Result(M.peek(*Call.This, M.Context.getSizeType()))
                     : std::nullopt;
  M.poke(*Call.This, 8, Call.arg(0));
  return Value();
}

static Result copyAsync(Machine &M, Invocation &Call) {
  if (Call.Written.size() != 4 || !isThreadPipeline(Call.Written[3]->getType()))
    return std::nullopt;
  const Value Size = Call.Written[2]->getType()->isRecordType()
                         ? M.peek(Call.Args[2], M.Context.getSizeType())
                         : Call.Args[2];
  M.onAccess(Call.Args[0], Size.Number.constant().value_or(0),
             AccessKind::AsyncWrite, Call.Site, {});
  return Value();
}

static Result initBarrier(Machine &M, Invocation &Call) {
  M.onAccess(Call.arg(0), 8, AccessKind::Write, Call.Site, {});
  return Value();
}

/// Whatever else a barrier in memory does, it must have been set up.
static Result useBarrier(Machine &M, Invocation &Call) {
  if (Call.This && !isa<CXXConstructorDecl>(Call.Callee))
    M.onAccess(*Call.This, 8, AccessKind::Read, Call.Site, {});
  return std::nullopt;
}

ArrayRef<ModelEntry> pipelineModels() {
  static constexpr ModelEntry Entries[] = {
      {"cuda::init", initBarrier, ModelEntry::Device},
      {"cuda::barrier::*", useBarrier, ModelEntry::Device},
      {"cuda::make_pipeline", makePipeline, ModelEntry::Device},
      {"cuda::pipeline::*", callPipeline, ModelEntry::Device},
      {"cuda::pipeline_consumer_wait_prior", waitPrior, ModelEntry::Device},
      {"cuda::aligned_size_t::*", callAlignedSize, ModelEntry::Device},
      {"cuda::memcpy_async", copyAsync, ModelEntry::Device}};
  return Entries;
}

} // namespace clang::tidy::cuda
