#include "engine/metafeatures/overlap_measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace faultgrid {
namespace {

// The numbers of some points of each class.
using Members = std::array<std::vector<uint32_t>, 2>;

// A bounding box. Where there is nothing inside, low is above high.
struct Box {
  std::vector<double> low;
  std::vector<double> high;

  bool Excludes(size_t j, double value) const { return value < low[j] || value > high[j]; }
};

Box BoxAround(const Points& points, std::span<const uint32_t> members) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  Box box{std::vector(points.dimensions(), kFar), std::vector(points.dimensions(), -kFar)};
  for (const uint32_t i : members) {
    const std::span<const double> point = points.coordinates[i];
    for (size_t j = 0; j < point.size(); ++j) {
      box.low[j] = std::min(box.low[j], point[j]);
      box.high[j] = std::max(box.high[j], point[j]);
    }
  }
  return box;
}

Box OverlapOf(const Points& points, const Members& members) {
  Box overlap = BoxAround(points, members[kClean]);
  const Box other = BoxAround(points, members[kDefective]);
  for (size_t j = 0; j < points.dimensions(); ++j) {
    overlap.low[j] = std::max(overlap.low[j], other.low[j]);
    overlap.high[j] = std::min(overlap.high[j], other.high[j]);
  }
  return overlap;
}

Measured OverlapVolume(const Points& points) {
  const Box a = BoxAround(points, points.of_class[kClean]);
  const Box b = BoxAround(points, points.of_class[kDefective]);
  Measured volume{1, "no attribute varies; used 1"};
  for (size_t j = 0; j < points.dimensions(); ++j) {
    const auto [lowest, overlap_low] = std::minmax(a.low[j], b.low[j]);
    const auto [overlap_high, highest] = std::minmax(a.high[j], b.high[j]);
    if (lowest == highest) continue;
    volume = {volume.value * std::abs(overlap_high - overlap_low) / (highest - lowest)};
  }
  return volume;
}

// Finds the unused attribute on which most rows of `left` lie outside the overlap, marks it as used
// and removes those rows. Returns their number.
size_t RemoveSeparated(const Points& points, Members& left, std::vector<bool>& used) {
  const Box overlap = OverlapOf(points, left);
  std::vector<double> outside(points.dimensions());
  for (const std::vector<uint32_t>& members : left) {
    for (const uint32_t i : members) {
      const std::span<const double> point = points.coordinates[i];
      const double count = points.all[i].count;
      for (size_t j = 0; j < point.size(); ++j)
        outside[j] += overlap.Excludes(j, point[j]) ? count : 0;
    }
  }
  for (size_t j = 0; j < used.size(); ++j) {
    if (used[j]) outside[j] = 0;
  }
  const size_t best = std::ranges::max_element(outside) - outside.begin();
  used[best] = true;
  for (std::vector<uint32_t>& members : left) {
    std::erase_if(members,
                  [&](uint32_t i) { return overlap.Excludes(best, points.coordinates[i][best]); });
  }
  return static_cast<size_t>(outside[best]);
}

}  // namespace

OverlapMeasures MeasureOverlap(const Points& points) {
  Members left = points.of_class;
  std::vector<bool> used(points.dimensions());
  const size_t by_best = RemoveSeparated(points, left, used);
  size_t by_all = 0;
  for (size_t removed = by_best; removed > 0; removed = RemoveSeparated(points, left, used)) {
    by_all += removed;
  }
  return {
      .f2 = OverlapVolume(points), .f3 = {by_best / points.rows()}, .f4 = {by_all / points.rows()}};
}

}  // namespace faultgrid
