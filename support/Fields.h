//===--- Fields.h - Plain data that can be serialised -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_SUPPORT_FIELDS_H
#define CUDA_TIDY_SUPPORT_FIELDS_H

#include <tuple>

/// Lists the members that are written when a struct is serialised.
#define CUDA_TIDY_FIELDS(...)                                                  \
  auto fields() { return std::tie(__VA_ARGS__); }                              \
  auto fields() const { return std::tie(__VA_ARGS__); }

#endif // CUDA_TIDY_SUPPORT_FIELDS_H
