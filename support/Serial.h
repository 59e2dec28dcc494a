//===--- Serial.h - Plain data to bytes and back ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CUDA_TIDY_SUPPORT_SERIAL_H
#define CUDA_TIDY_SUPPORT_SERIAL_H

#include "support/Fields.h"
#include "clang/Basic/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clang::tidy::cuda {
// The bytes pass between processes of one binary, so they need no portable
// layout. JSON would not do: source text need not be UTF-8.
namespace serial {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept Record = requires(T Value) { Value.fields(); };
template <class T>
concept Optional = requires(T Value) { Value.has_value(); };

template <class T> void write(std::string &Out, const T &Value) {
  if constexpr (Scalar<T>) {
    Out.append(reinterpret_cast<const char *>(&Value), sizeof(T));
  } else if constexpr (Record<T>) {
    std::apply([&](const auto &...Field) { (write(Out, Field), ...); },
               Value.fields());
  } else if constexpr (Optional<T>) {
    write(Out, Value.has_value());
    if (Value)
      write(Out, *Value);
  } else {
    write(Out, static_cast<uint32_t>(Value.size()));
    if constexpr (std::is_same_v<T, std::string>)
      Out += Value;
    else
      for (const auto &Item : Value)
        write(Out, Item);
  }
}

template <class T> bool read(StringRef &In, T &Value) {
  if constexpr (Scalar<T>) {
    if (In.size() < sizeof(T))
      return false;
    std::memcpy(&Value, In.data(), sizeof(T));
    In = In.drop_front(sizeof(T));
    return true;
  } else if constexpr (Record<T>) {
    return std::apply([&](auto &...Field) { return (read(In, Field) && ...); },
                      Value.fields());
  } else if constexpr (Optional<T>) {
    bool Present = false;
    return read(In, Present) && (!Present || read(In, Value.emplace()));
  } else {
    uint32_t Size = 0;
    if (!read(In, Size) || Size > In.size())
      return false;
    if constexpr (std::is_same_v<T, std::string>) {
      Value.assign(In.data(), Size);
      In = In.drop_front(Size);
    } else {
      for (; Size; --Size) {
        typename T::value_type Item{};
        if (!read(In, Item))
          return false;
        Value.insert(Value.end(), std::move(Item));
      }
    }
    return true;
  }
}

} // namespace serial

/// The bytes of \p Values, followed by their checksum.
template <class... T> std::string serialise(const T &...Values) {
  std::string Out;
  (serial::write(Out, Values), ...);
  serial::write(Out, llvm::xxh3_64bits(Out));
  return Out;
}

/// Gives nothing if \p Bytes were cut short or damaged.
template <class T> std::optional<T> deserialise(StringRef Bytes) {
  uint64_t Sum = 0;
  StringRef Tail = Bytes.take_back(sizeof(Sum));
  if (!serial::read(Tail, Sum))
    return std::nullopt;
  Bytes = Bytes.drop_back(sizeof(Sum));
  T Value{};
  if (Sum != llvm::xxh3_64bits(Bytes) || !serial::read(Bytes, Value) ||
      !Bytes.empty())
    return std::nullopt;
  return Value;
}

} // namespace clang::tidy::cuda

#endif // CUDA_TIDY_SUPPORT_SERIAL_H
