#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/data/dataset.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

// The value of one meta-feature, and its note.
struct Measured {
  double value = 0;
  std::string note;
};

// The rows of a two-class table that share their values and their label.
struct Point {
  static constexpr Row kNoRow = UINT32_MAX;

  int label;
  uint32_t count;
  Row first_row;
  Row second_row = kNoRow;
};

// The table that the measures work on: numeric, complete and scaled to [0, 1], with repeats merged.
// Points are numbered in the order of their first rows.
struct Points {
  std::vector<Point> all;
  Matrix coordinates;
  // Per class: the numbers of its points, and how many rows they stand for.
  std::array<std::vector<uint32_t>, 2> of_class;
  std::array<size_t, 2> class_rows{};

  size_t dimensions() const { return coordinates.columns(); }
  double rows() const { return static_cast<double>(class_rows[kClean] + class_rows[kDefective]); }
  bool has_lone_row() const { return class_rows[kClean] == 1 || class_rows[kDefective] == 1; }
};

// `rows` are rising and hold both classes. A missing value becomes the mean of its class.
Points MakePoints(const Dataset& data, std::span<const Row> rows);

// The share of synthetic rows for which `is_right(coordinates, label)` is false. Each class gets as
// many as the table has rows; each mixes two rows of its class, with a new weight per dimension.
Measured ErrorOnMixtures(const Points& points, uint64_t seed,
                         absl::FunctionRef<bool(std::span<const double>, int)> is_right);

}  // namespace faultgrid
