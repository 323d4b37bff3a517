#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace faultgrid {

// A row's position in its table, from 0.
using Row = uint32_t;

// 0, 1, ... count - 1.
inline std::vector<Row> FirstRows(size_t count) {
  std::vector<Row> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline bool IsMissing(double value) { return std::isnan(value); }

// One predictor, with a value for each row.
struct Column {
  std::string name;
  // Finite numbers or kMissing. In a nominal column, each number is an index into `categories`.
  std::vector<double> values;
  // Empty for a numeric column.
  std::vector<std::string> categories;

  bool nominal() const { return !categories.empty(); }

  // Whether `value` may stand in `values`.
  bool Allows(double value) const {
    if (IsMissing(value)) return true;
    if (!nominal()) return std::isfinite(value);
    return value >= 0 && value < static_cast<double>(categories.size()) &&
           value == std::floor(value);
  }

  // The same column with only these rows.
  Column OfRows(std::span<const Row> rows) const {
    Column part{.name = name, .categories = categories};
    part.values.reserve(rows.size());
    for (const Row row : rows) part.values.push_back(values[row]);
    return part;
  }

  static auto Fields(auto& self) { return std::tie(self.name, self.values, self.categories); }
};

}  // namespace faultgrid
