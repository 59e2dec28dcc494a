//===--- Lifecycle.h - When the server may be spoken to ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_DRIVER_LSP_LIFECYCLE_H
#define CUDA_TIDY_DRIVER_LSP_LIFECYCLE_H

#include "llvm/Support/LSP/Transport.h"

namespace clang::tidy::cuda::driver {

enum class Phase : uint8_t { Starting, Running, ShutDown };

/// The client's messages. Before `initialize` and after `shutdown` it refuses
/// requests and drops notifications, as the protocol asks.
class Lifecycle : public llvm::lsp::JSONTransportInput {
public:
  explicit Lifecycle(std::FILE *In) : Client(In) {}

  bool hasError() const override { return Client.hasError(); }
  bool isEndOfInput() const override { return Client.isEndOfInput(); }
  llvm::LogicalResult readStandardMessage(std::string &Json) override;
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return readStandardMessage(Json);
  }

  Phase Now = Phase::Starting;
  llvm::lsp::JSONTransport *Replies = nullptr;

private:
  /// Answers \p Json if it is a request that is not admitted.
  bool admits(llvm::StringRef Json);

  llvm::lsp::JSONTransportInputOverFile Client;
};

} // namespace clang::tidy::cuda::driver

#endif // CUDA_TIDY_DRIVER_LSP_LIFECYCLE_H
