#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "engine/data/column.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

enum class Scaling {
  // The training range becomes [0, 1]. A missing value is the training mean or mode.
  kUnit,
  // The training range becomes [-1, 1]. A missing value is 0.
  kCentred,
};

// One number made from a column: (value - origin) * scale.
struct Feature {
  uint32_t column = 0;
  // If set, the value is 1 for this category and 0 for the others.
  std::optional<uint32_t> category;
  double origin = 0;
  // Zero if the training rows did not vary.
  double scale = 0;
  // The finished number for a missing value.
  double if_missing = 0;

  static auto Fields(auto& self) {
    return std::tie(self.column, self.category, self.origin, self.scale, self.if_missing);
  }
};

// How a row becomes a point. A numeric column gives one feature, and so does a nominal one of two
// categories; with more, it gives one per category.
using Encoding = std::vector<Feature>;

// InvalidArgument if a column, such as one of names, would give more features than memory holds.
absl::Status CheckEncodable(std::span<const Column> columns);

// Looks at `rows` alone.
Encoding FitEncoding(std::span<const Column> columns, std::span<const Row> rows, Scaling scaling);

// Whether an encoding that was read from bytes has the features that `columns` give.
bool Encodes(const Encoding& encoding, std::span<const Column> columns);

// A point for each of `rows`. A value far outside the training range is held to a billion ranges,
// so arithmetic on points cannot overflow.
Matrix Encode(const Encoding& encoding, std::span<const Column> columns, std::span<const Row> rows);

}  // namespace faultgrid
