#include "engine/metafeatures/spanning_tree.h"

#include <algorithm>
#include <utility>

namespace faultgrid {
namespace {

Edge EdgeBetween(uint32_t point, const Neighbour& neighbour) {
  return {neighbour.distance, std::min(point, neighbour.point), std::max(point, neighbour.point)};
}

// Boruvka's algorithm. Small trees go first, so a point searches at most once each time that its
// tree doubles, and the largest tree never does.
class Forest {
 public:
  Forest(const Points& points, std::vector<Neighbour> nearest, NeighbourSearch& search)
      : points_(points), search_(search), nearest_outside_(std::move(nearest)) {
    for (uint32_t point = 0; point < points.all.size(); ++point) {
      tree_of_.push_back(point);
      members_.push_back({point});
    }
  }

  std::vector<Edge> Connect() {
    std::vector<Edge> edges;
    for (size_t small = 1; edges.size() + 1 < members_.size(); small *= 2) {
      for (uint32_t tree = 0; tree < members_.size(); ++tree) {
        const size_t size = members_[tree].size();
        if (size == 0 || size > small || size == members_.size()) continue;
        edges.push_back(ShortestEdgeOutOf(tree));
        Join(tree_of_[edges.back().earlier], tree_of_[edges.back().later]);
      }
    }
    return edges;
  }

 private:
  Edge ShortestEdgeOutOf(uint32_t tree) {
    Edge shortest{.length = kInfinity};
    std::vector<uint32_t> stale;
    for (const uint32_t point : members_[tree]) {
      const Neighbour& known = nearest_outside_[point];
      if (known.found() && tree_of_[known.point] != tree) {
        shortest = std::min(shortest, EdgeBetween(point, known));
      } else {
        stale.push_back(point);
      }
    }
    if (stale.empty()) return shortest;

    for (const uint32_t point : members_[tree]) search_.SetRadius(point, -kInfinity);
    for (const uint32_t point : stale) {
      Neighbour& known = nearest_outside_[point];
      if (known.distance > shortest.length) continue;
      search_.MoveTo(points_.coordinates[point]);
      known = search_.Nearest(kDefective, search_.Nearest(kClean, {.distance = shortest.length}));
      if (known.found()) shortest = std::min(shortest, EdgeBetween(point, known));
    }
    for (const uint32_t point : members_[tree]) search_.SetRadius(point, 0);
    return shortest;
  }

  void Join(uint32_t kept, uint32_t absorbed) {
    if (members_[kept].size() < members_[absorbed].size()) std::swap(kept, absorbed);
    for (const uint32_t point : std::exchange(members_[absorbed], {})) {
      tree_of_[point] = kept;
      members_[kept].push_back(point);
    }
  }

  const Points& points_;
  NeighbourSearch& search_;
  // Per point, the nearest one outside its tree at the last search. If that has since joined the
  // tree, or none was within reach, the distance is still a lower bound.
  std::vector<Neighbour> nearest_outside_;
  std::vector<uint32_t> tree_of_;
  std::vector<std::vector<uint32_t>> members_;
};

}  // namespace

std::vector<Edge> MinimumSpanningTree(const Points& points, std::vector<Neighbour> nearest,
                                      NeighbourSearch& search) {
  return Forest(points, std::move(nearest), search).Connect();
}

}  // namespace faultgrid
