#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "engine/metafeatures/neighbour_search.h"
#include "engine/metafeatures/points.h"

namespace faultgrid {

// Edges are ordered by length and then by their ends, which makes the minimum spanning tree unique.
struct Edge {
  double length;
  uint32_t earlier;
  uint32_t later;

  auto operator<=>(const Edge&) const = default;
};

// `nearest` holds each point's nearest other point. The search's radii must be 0, and are left so.
std::vector<Edge> MinimumSpanningTree(const Points& points, std::vector<Neighbour> nearest,
                                      NeighbourSearch& search);

}  // namespace faultgrid
