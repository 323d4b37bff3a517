#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>

#include "engine/metafeatures/points.h"
#include "engine/numeric/point_index.h"

namespace faultgrid {

// Nearer is less. Of two at one distance, the point with the earlier row is.
struct Neighbour {
  static constexpr uint32_t kNone = UINT32_MAX;

  double distance = kInfinity;
  uint32_t point = kNone;

  bool found() const { return point != kNone; }
  auto operator<=>(const Neighbour&) const = default;
};

// Exact Euclidean searches among the points of either class, from a place that the caller moves.
class NeighbourSearch {
 public:
  // `points` must outlive the search.
  explicit NeighbourSearch(const Points& points);

  // `place` must stay valid until the next move.
  void MoveTo(std::span<const double> place);
  double DistanceTo(uint32_t point) const;

  // The least of `best` and the points of a class, leaving out hidden ones and `except`.
  Neighbour Nearest(int label, Neighbour best = {}, uint32_t except = Neighbour::kNone) const;

  // See PointIndex. Nearest needs every radius to be 0, or -kInfinity for a hidden point.
  void Search(int label, double reach, PointIndex::Visitor visit) const;
  void SetRadius(uint32_t point, double radius);

 private:
  const Points& points_;
  std::array<PointIndex, 2> indexes_;
  std::span<const double> place_;
  Probe probe_;
};

}  // namespace faultgrid
