#pragma once

#include <array>
#include <compare>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// A SHA-256 hash: the name of a blob or a task.
class Digest {
 public:
  static Digest Of(absl::string_view content);
  // The inverse of bytes().
  static absl::StatusOr<Digest> FromBytes(absl::string_view bytes);

  std::string bytes() const { return {bytes_.begin(), bytes_.end()}; }
  std::string Hex() const;

  auto operator<=>(const Digest&) const = default;

  template <typename State>
  friend State AbslHashValue(State state, const Digest& digest) {
    return State::combine_contiguous(std::move(state), digest.bytes_.data(), digest.bytes_.size());
  }

 private:
  std::array<unsigned char, 32> bytes_{};
};

}  // namespace faultgrid
