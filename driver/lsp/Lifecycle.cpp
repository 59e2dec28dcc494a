//===--- Lifecycle.cpp - When the server may be spoken to -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "driver/lsp/Lifecycle.h"

namespace clang::tidy::cuda::driver {

namespace lsp = llvm::lsp;

bool Lifecycle::admits(llvm::StringRef Json) {
  if (Now == Phase::Running)
    return true;
  // The transport deals with what is malformed.
  const auto Parsed = llvm::expectedToOptional(llvm::json::parse(Json));
  const llvm::json::Object *Message = Parsed ? Parsed->getAsObject() : nullptr;
  const auto Method = Message ? Message->getString("method") : std::nullopt;
  if (!Method || Method == "exit" ||
      (Method == "initialize" && Now == Phase::Starting))
    return true;
  if (const llvm::json::Value *Id = Message->get("id"))
    Replies->reply(*Id, Now == Phase::Starting
                            ? llvm::make_error<lsp::LSPError>(
                                  "the server is not initialized",
                                  lsp::ErrorCode::ServerNotInitialized)
                            : llvm::make_error<lsp::LSPError>(
                                  "the server is shut down",
                                  lsp::ErrorCode::InvalidRequest));
  return false;
}

llvm::LogicalResult Lifecycle::readStandardMessage(std::string &Json) {
  while (Client.readStandardMessage(Json).succeeded())
    if (admits(Json))
      return llvm::success();
  return llvm::failure();
}

} // namespace clang::tidy::cuda::driver
