#include "engine/data/encoding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"

namespace faultgrid {
namespace {

// Values are held to this size, so that their differences stay finite.
constexpr double kLargestValue = 1e290;
constexpr double kLargestFeature = 1e9;
constexpr size_t kMostCellsOfColumn = size_t{1} << 26;

double Within(double limit, double value) { return std::min(std::max(value, -limit), limit); }

// What the training rows show of one feature, before scaling.
struct Extent {
  double min = 0;
  double max = 0;
  double typical = 0;
};

Feature Scaled(Feature feature, const Extent& extent, Scaling scaling) {
  const double scale = (scaling == Scaling::kUnit ? 1 : 2) / (extent.max - extent.min);
  if (scale <= 0 || !std::isfinite(scale)) return feature;
  feature.scale = scale;
  if (scaling == Scaling::kUnit) {
    feature.origin = extent.min;
    feature.if_missing = (extent.typical - extent.min) * scale;
  } else {
    feature.origin = (extent.min + extent.max) / 2;
  }
  return feature;
}

Extent NumericExtent(const Column& column, std::span<const Row> rows) {
  // Summing shares of the values cannot overflow.
  const double share = 1 / static_cast<double>(std::max<size_t>(rows.size(), 1));
  double min = kLargestValue;
  double max = -kLargestValue;
  double sum = 0;
  size_t known = 0;
  for (const Row row : rows) {
    const double value = column.values[row];
    if (IsMissing(value)) continue;
    min = std::min(min, value);
    max = std::max(max, value);
    sum += share * value;
    ++known;
  }
  if (known == 0) return {};
  return {.min = Within(kLargestValue, min),
          .max = Within(kLargestValue, max),
          .typical = Within(kLargestValue, sum / (share * static_cast<double>(known)))};
}

std::vector<Extent> CategoryExtents(const Column& column, std::span<const Row> rows) {
  std::vector<size_t> counts(column.categories.size());
  size_t known = 0;
  for (const Row row : rows) {
    if (IsMissing(column.values[row])) continue;
    ++counts[static_cast<size_t>(column.values[row])];
    ++known;
  }
  std::vector<Extent> extents;
  extents.reserve(counts.size());
  for (const size_t count : counts) {
    extents.push_back({.min = count < known ? 0.0 : 1.0, .max = count > 0 ? 1.0 : 0.0});
  }
  extents[std::ranges::max_element(counts) - counts.begin()].typical = 1;
  return extents;
}

double ValueOf(const Feature& feature, double raw) {
  if (IsMissing(raw)) return feature.if_missing;
  const double value = feature.category ? raw == *feature.category : Within(kLargestValue, raw);
  return Within(kLargestFeature, (value - feature.origin) * feature.scale);
}

}  // namespace

absl::Status CheckEncodable(std::span<const Column> columns) {
  for (const Column& column : columns) {
    if (column.categories.size() * column.values.size() > kMostCellsOfColumn) {
      return absl::InvalidArgumentError(absl::StrCat(
          "column '", column.name, "' has too many categories (", column.categories.size(),
          ") to make a number of each; remove it, or use a tree learner"));
    }
  }
  return absl::OkStatus();
}

Encoding FitEncoding(std::span<const Column> columns, std::span<const Row> rows, Scaling scaling) {
  Encoding encoding;
  for (uint32_t j = 0; j < columns.size(); ++j) {
    if (!columns[j].nominal()) {
      encoding.push_back(Scaled({.column = j}, NumericExtent(columns[j], rows), scaling));
      continue;
    }
    const std::vector<Extent> extents = CategoryExtents(columns[j], rows);
    for (uint32_t category = extents.size() == 2 ? 1 : 0; category < extents.size(); ++category) {
      encoding.push_back(Scaled({.column = j, .category = category}, extents[category], scaling));
    }
  }
  return encoding;
}

bool Encodes(const Encoding& encoding, std::span<const Column> columns) {
  const auto source = [](const Feature& feature) {
    return std::pair(feature.column, feature.category);
  };
  return std::ranges::equal(encoding, FitEncoding(columns, {}, Scaling::kUnit), {}, source, source);
}

Matrix Encode(const Encoding& encoding, std::span<const Column> columns,
              std::span<const Row> rows) {
  // A block of points stays in the cache while each column fills in its feature.
  constexpr size_t kBlock = 64;
  Matrix points(rows.size(), encoding.size());
  for (size_t first = 0; first < rows.size(); first += kBlock) {
    const size_t last = std::min(first + kBlock, rows.size());
    for (size_t j = 0; j < encoding.size(); ++j) {
      const Feature feature = encoding[j];
      const std::vector<double>& values = columns[feature.column].values;
      for (size_t i = first; i < last; ++i) points[i][j] = ValueOf(feature, values[rows[i]]);
    }
  }
  return points;
}

}  // namespace faultgrid
