#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// The bytes of a saved model. A value is a number, an enum, a string, a vector or an optional of
// values, or a struct that lists its members once for both directions:
//
//   static auto Fields(auto& self) { return std::tie(self.weights, self.bias); }

namespace faultgrid {

static_assert(std::endian::native == std::endian::little && sizeof(size_t) == 8,
              "numbers are saved as they lie in memory on x86-64 and Arm64");

inline absl::Status DamagedModelError() {
  return absl::InvalidArgumentError("the saved model is damaged; train and save it again");
}

class ByteWriter {
 public:
  template <typename... Values>
  void Write(const Values&... values) {
    (Put(values), ...);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  template <typename Value>
  void Put(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      Put(value.has_value());
      if (value) Put(*value);
    } else if constexpr (requires { Value::Fields(value); }) {
      std::apply([&](const auto&... fields) { Write(fields...); }, Value::Fields(value));
    } else {
      Put(static_cast<uint32_t>(value.size()));
      for (const auto& item : value) Put(item);
    }
  }

  std::string bytes_;
};

// Safe on any bytes, and takes memory only in proportion to them. The first failure sticks, so a
// caller reads all that it needs, states what must hold, and then looks at status() once.
class ByteReader {
 public:
  // `bytes` must outlive the reader.
  explicit ByteReader(absl::string_view bytes) : rest_(bytes) {}

  template <typename... Values>
  void Read(Values&... values) {
    (Take(values), ...);
  }

  // Fails unless `condition` holds. Returns whether all is well so far.
  bool Expect(bool condition) { return ok_ = ok_ && condition; }

  bool at_end() const { return rest_.empty(); }

  bool ok() const { return ok_; }
  absl::Status status() const { return ok_ ? absl::OkStatus() : DamagedModelError(); }

 private:
  template <typename Value>
  void Take(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      const auto byte = Next<uint8_t>();
      value = Expect(byte <= 1) && byte == 1;
    } else if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      if (!Expect(rest_.size() >= sizeof value)) return;
      std::memcpy(&value, rest_.data(), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      value.reset();
      if (Next<bool>()) Take(value.emplace());
    } else if constexpr (requires { Value::Fields(value); }) {
      std::apply([&](auto&... fields) { Read(fields...); }, Value::Fields(value));
    } else {
      value.clear();
      for (auto left = Next<uint32_t>(); left > 0 && ok_; --left) {
        value.push_back(Next<typename Value::value_type>());
      }
    }
  }

  template <typename Value>
  Value Next() {
    Value value{};
    Take(value);
    return value;
  }

  absl::string_view rest_;
  bool ok_ = true;
};

}  // namespace faultgrid
