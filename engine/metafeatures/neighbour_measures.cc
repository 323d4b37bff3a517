#include "engine/metafeatures/neighbour_measures.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "engine/metafeatures/neighbour_search.h"
#include "engine/metafeatures/spanning_tree.h"

namespace faultgrid {
namespace {

// The nearest other point of a point's own class, if there is one, and of the other class.
struct Surroundings {
  Neighbour ally;
  Neighbour enemy;

  Neighbour nearest() const { return std::min(ally, enemy); }
};

std::vector<Surroundings> Survey(const Points& points, NeighbourSearch& search) {
  std::vector<Surroundings> around(points.all.size());
  for (uint32_t i = 0; i < around.size(); ++i) {
    const int label = points.all[i].label;
    search.MoveTo(points.coordinates[i]);
    around[i] = {.ally = search.Nearest(label, {}, i), .enemy = search.Nearest(1 - label)};
  }
  return around;
}

Measured BoundaryShare(const Points& points, std::span<const Surroundings> around,
                       NeighbourSearch& search) {
  std::vector<Neighbour> nearest(around.size());
  std::ranges::transform(around, nearest.begin(), &Surroundings::nearest);

  // In the tree over all rows, those at one place hang from the first of them, and only that one
  // has edges to other places.
  std::vector<uint32_t> boundary_rows(around.size());
  for (const Edge& edge : MinimumSpanningTree(points, std::move(nearest), search)) {
    if (points.all[edge.earlier].label == points.all[edge.later].label) continue;
    boundary_rows[edge.earlier] = 1;
    boundary_rows[edge.later] = edge.length == 0 ? points.all[edge.later].count : 1;
  }
  double total = 0;
  for (const uint32_t rows : boundary_rows) total += rows;
  return {total / points.rows()};
}

Measured DistanceRatio(const Points& points, std::span<const Surroundings> around) {
  double to_allies = 0;
  double to_enemies = 0;
  for (size_t i = 0; i < around.size(); ++i) {
    if (points.all[i].count == 1 && around[i].ally.found()) to_allies += around[i].ally.distance;
    to_enemies += points.all[i].count * around[i].enemy.distance;
  }
  if (to_enemies == 0) return {1, "every row equals one of the other class; used 1"};
  return {to_allies / to_enemies,
          points.has_lone_row() ? "a class has one row, so no distance within it; used 0 for that"
                                : ""};
}

Measured LeaveOneOutError(const Points& points, std::span<const Surroundings> around) {
  double errors = 0;
  for (size_t i = 0; i < around.size(); ++i) {
    const auto& [ally, enemy] = around[i];
    if (ally < enemy) continue;
    // A repeat is at distance 0, so an enemy must be there too, and come first.
    const Point& point = points.all[i];
    const auto loses_to_enemy = [&](Row repeat) {
      return enemy.distance == 0 && points.all[enemy.point].first_row < repeat;
    };
    if (point.count == 1 || loses_to_enemy(point.second_row)) ++errors;
    if (loses_to_enemy(point.first_row)) errors += point.count - 1;
  }
  return {errors / points.rows()};
}

Measured MixtureError(const Points& points, uint64_t seed, NeighbourSearch& search) {
  return ErrorOnMixtures(points, seed, [&](std::span<const double> mixture, int label) {
    search.MoveTo(mixture);
    const Neighbour ally = search.Nearest(label);
    return search.Nearest(1 - label, ally) == ally;
  });
}

// Each row has a sphere that grows in equal steps and stops short of the nearest enemy. Returns the
// share of rows whose sphere lies inside no other of their class. Spoils the search's radii.
Measured CoveringSpheres(const Points& points, std::span<const Surroundings> around,
                         NeighbourSearch& search) {
  constexpr double kStepShare = 0.55;  // DCoL's.
  double step = kInfinity;
  for (const auto& [ally, enemy] : around) {
    if (enemy.distance > 0) step = std::min(step, kStepShare * enemy.distance);
  }
  if (step == kInfinity) return {1, "every row equals one of the other class; used 1"};

  std::vector<double> steps(around.size());
  for (uint32_t i = 0; i < around.size(); ++i) {
    steps[i] = std::max(0.0, std::floor(around[i].enemy.distance / step) - 1);
    search.SetRadius(i, -steps[i] * step);
  }
  double kept = points.rows();
  for (uint32_t outer = 0; outer < around.size(); ++outer) {
    const double reach = steps[outer] * step;
    search.MoveTo(points.coordinates[outer]);
    search.Search(points.all[outer].label, reach, [&](uint32_t inner) {
      if (search.DistanceTo(inner) < (steps[outer] - steps[inner]) * step) {
        kept -= points.all[inner].count;
        search.SetRadius(inner, -kInfinity);
      }
      return reach;
    });
  }
  return {kept / points.rows()};
}

}  // namespace

NeighbourMeasures MeasureNeighbourhoods(const Points& points, uint64_t seed) {
  NeighbourSearch search(points);
  const std::vector<Surroundings> around = Survey(points, search);
  return {.n1 = BoundaryShare(points, around, search),
          .n2 = DistanceRatio(points, around),
          .n3 = LeaveOneOutError(points, around),
          .n4 = MixtureError(points, seed, search),
          .t1 = CoveringSpheres(points, around, search)};
}

}  // namespace faultgrid
