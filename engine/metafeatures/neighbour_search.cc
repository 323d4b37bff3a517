#include "engine/metafeatures/neighbour_search.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace faultgrid {

NeighbourSearch::NeighbourSearch(const Points& points)
    : points_(points),
      indexes_{PointIndex(points.coordinates, points.of_class[kClean]),
               PointIndex(points.coordinates, points.of_class[kDefective])},
      probe_(points.dimensions()) {}

void NeighbourSearch::MoveTo(std::span<const double> place) {
  place_ = place;
  std::ranges::copy(place, probe_.position.begin());
}

double NeighbourSearch::DistanceTo(uint32_t point) const {
  return DistanceFromSquare(
      std::transform_reduce(place_.begin(), place_.end(), points_.coordinates[point].begin(), 0.0,
                            std::plus(), [](double a, double b) { return (a - b) * (a - b); }));
}

Neighbour NeighbourSearch::Nearest(int label, Neighbour best, uint32_t except) const {
  Search(label, best.distance, [&](uint32_t point) {
    if (point != except) best = std::min(best, Neighbour{DistanceTo(point), point});
    return best.distance;
  });
  return best;
}

void NeighbourSearch::Search(int label, double reach, PointIndex::Visitor visit) const {
  indexes_[label].Search(probe_, reach, visit);
}

void NeighbourSearch::SetRadius(uint32_t point, double radius) {
  indexes_[points_.all[point].label].SetRadius(point, radius);
}

}  // namespace faultgrid
