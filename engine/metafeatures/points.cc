#include "engine/metafeatures/points.h"

#include <algorithm>

#include "base/random.h"
#include "engine/data/encoding.h"

namespace faultgrid {
namespace {

std::vector<Point> MergeIntoPoints(const Dataset& data, std::span<const Row> rows) {
  std::vector<Point> points;
  std::vector<std::array<uint32_t, 2>> point_of_pattern(data.patterns().size());
  const auto point_of = [&](Row row) -> uint32_t& {
    return point_of_pattern[data.patterns().of_row[row]][data.labels()[row]];
  };
  for (const auto [row, count] : MergeRepeats(data, rows)) {
    point_of(row) = points.size();
    points.push_back({.label = data.labels()[row], .count = count, .first_row = row});
  }
  for (const Row row : rows) {
    Point& point = points[point_of(row)];
    if (row != point.first_row) point.second_row = std::min(point.second_row, row);
  }
  return points;
}

// A class without a known value keeps what the encoder gave it, the mean of the table.
void FillWithClassMeans(const Column& column, size_t dimension, Points& points) {
  for (const std::vector<uint32_t>& members : points.of_class) {
    std::vector<uint32_t> missing;
    double known = 0;
    double mean = 0;
    for (const uint32_t i : members) {
      if (IsMissing(column.values[points.all[i].first_row])) {
        missing.push_back(i);
        continue;
      }
      // A running mean, because that of equal values is exact.
      known += points.all[i].count;
      mean += (points.coordinates[i][dimension] - mean) * (points.all[i].count / known);
    }
    if (known == 0) continue;
    for (const uint32_t i : missing) points.coordinates[i][dimension] = mean;
  }
}

}  // namespace

Points MakePoints(const Dataset& data, std::span<const Row> rows) {
  std::vector<Point> all = MergeIntoPoints(data, rows);
  std::vector<Row> first_rows(all.size());
  std::ranges::transform(all, first_rows.begin(), &Point::first_row);
  const Encoding encoding = FitEncoding(data.columns(), rows, Scaling::kUnit);

  Points points{.all = std::move(all), .coordinates = Encode(encoding, data.columns(), first_rows)};
  for (uint32_t i = 0; i < points.all.size(); ++i) {
    points.of_class[points.all[i].label].push_back(i);
    points.class_rows[points.all[i].label] += points.all[i].count;
  }
  for (size_t j = 0; j < encoding.size(); ++j) {
    const uint32_t column = encoding[j].column;
    if (data.ranked(column).has_missing) FillWithClassMeans(data.columns()[column], j, points);
  }
  return points;
}

Measured ErrorOnMixtures(const Points& points, uint64_t seed,
                         absl::FunctionRef<bool(std::span<const double>, int)> is_right) {
  Random random(seed);
  std::vector<double> mixture(points.dimensions());
  double errors = 0;
  for (const int label : {kClean, kDefective}) {
    std::vector<uint32_t> point_of_row;
    for (const uint32_t i : points.of_class[label]) {
      point_of_row.insert(point_of_row.end(), points.all[i].count, i);
    }
    const auto rows = static_cast<uint32_t>(point_of_row.size());
    for (size_t made = 0; made < static_cast<size_t>(points.rows()); ++made) {
      const uint32_t one = random.Below(rows);
      const uint32_t other = (one + 1 + random.Below(rows - 1)) % rows;
      const std::span<const double> from = points.coordinates[point_of_row[one]];
      const std::span<const double> to = points.coordinates[point_of_row[other]];
      for (size_t j = 0; j < mixture.size(); ++j) {
        mixture[j] = from[j] + random.Uniform() * (to[j] - from[j]);
      }
      if (!is_right(mixture, label)) ++errors;
    }
  }
  return {errors / (2 * points.rows()),
          points.has_lone_row() ? "a class has one row, so none to mix it with; used copies of it"
                                : ""};
}

}  // namespace faultgrid
