#include "engine/metafeatures/linear_measures.h"

#include <cmath>
#include <vector>

#include "engine/numeric/linear_svm.h"

namespace faultgrid {

LinearMeasures MeasureLinearity(const Points& points, uint64_t seed) {
  constexpr double kCost = 0.05;  // DCoL's.
  std::vector<SvmExample> examples;
  examples.reserve(points.all.size());
  for (const Point& point : points.all) {
    examples.push_back({.point = examples.size(),
                        .side = point.label == kDefective ? 1.0 : -1.0,
                        .cost = kCost * point.count});
  }
  const Hyperplane plane = FitLinearSvm(points.coordinates, examples);
  const auto is_right = [&](std::span<const double> coordinates, int label) {
    return (plane.At(coordinates) > 0) == (label == kDefective);
  };

  double deviations = 0;
  double errors = 0;
  for (const SvmExample& example : examples) {
    const Point& point = points.all[example.point];
    const std::span<const double> coordinates = points.coordinates[example.point];
    deviations += point.count * std::abs(plane.At(coordinates) - example.side);
    if (!is_right(coordinates, point.label)) errors += point.count;
  }
  return {.l1 = {deviations / points.rows()},
          .l2 = {errors / points.rows()},
          .l3 = ErrorOnMixtures(points, seed, is_right)};
}

}  // namespace faultgrid
