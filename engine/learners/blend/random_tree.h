#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "base/random.h"
#include "engine/learners/blend/node_sums.h"
#include "engine/learners/blend/normal_scores.h"

namespace faultgrid {

struct RandomTreeOptions {
  // How many features compete for each node.
  size_t candidates = 1;
  int depth = 64;
  // A node with fewer targets or less weight is a leaf.
  size_t fewest_targets = 2;
  double least_weight = 0;
  // A node follows its own rows as far as its parent's weight exceeds this, and otherwise keeps its
  // parent's value.
  double shrinkage = 0;
  // Weight with a sum of zero that every node is taken to have besides.
  float ridge = 0;
  // Scales all values.
  double factor = 1;
};

// A regression tree that draws one cut at random for each candidate feature, and keeps the best.
// Many such trees give a smoother surface than trees that search, and cost no sorting.
class RandomTree {
 public:
  RandomTree() = default;
  // Reorders `targets`, which must not be empty.
  RandomTree(const Codes& codes, std::span<Target> targets, const RandomTreeOptions& options,
             Random& random);

  // Adds the tree's value for each row of `codes` to `sums`.
  void AddValues(const Codes& codes, std::span<double> sums) const;
  // Adds to each feature what its tests changed on the way to the leaf of `row`.
  void AddContributions(std::span<const uint8_t> row, std::span<double> features) const;

  static auto Fields(auto& self) { return std::tie(self.nodes_); }
  // Must hold before a tree that was read from bytes is used.
  bool Fits(size_t width) const;

 private:
  class Grower;

  struct Node {
    float value = 0;
    // The child for codes up to `cut`, which comes later; the other child follows it. 0 in a leaf.
    uint32_t low = 0;
    uint16_t feature = 0;
    uint8_t cut = 0;

    uint32_t Child(std::span<const uint8_t> row) const { return low + (row[feature] > cut); }
    static auto Fields(auto& self) {
      return std::tie(self.value, self.low, self.feature, self.cut);
    }
  };

  // The root is first.
  std::vector<Node> nodes_;
};

}  // namespace faultgrid
