#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/recommendation/meta_example.h"

namespace faultgrid {

// A forest of approximate ranking trees (Sun and Pfahringer, 2013), which put tables together whose
// learners rank alike.
class RankingForest {
 public:
  // Indexes of known tables. A table that a tree drew twice is listed twice.
  using Leaf = std::vector<uint32_t>;

  RankingForest(std::span<const MetaExample> known, uint64_t seed);

  // For each tree, the leaf that a table with these features reaches.
  std::vector<const Leaf*> Leaves(const TableFeatures& features) const;

 private:
  class Grower;

  struct Node {
    size_t feature = 0;
    double threshold = 0;
    // The child for values up to the threshold, which the other follows. 0 in a leaf.
    size_t low = 0;
    Leaf leaf;
  };

  std::vector<std::vector<Node>> trees_;
};

}  // namespace faultgrid
