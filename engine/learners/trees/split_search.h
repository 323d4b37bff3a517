#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "engine/learners/trees/contingency.h"
#include "engine/learners/trees/training_set.h"

namespace faultgrid {

// Where the tree learners differ in how they split.
struct SplitRules {
  // Two branches must each get this much weight from rows with a known value.
  double min_branch = 0;
  // Each side of a numeric cut must also get this share of that weight, up to the cap.
  double min_side_share = 0;
  double min_side_cap = 0;
  MissingRule missing = MissingRule::kIgnore;
  // Whether a nominal column sets one category against the rest, or has a branch for each.
  bool one_against_rest = false;
  // Gains this close, in bits per unit of weight, are tied. The lower cut or column wins a tie.
  double tolerance = 1e-10;
};

// The most informative way to split a node on one column.
struct Cut {
  uint32_t column = 0;
  // In a numeric column, the node's ranks on either side of the cut. In a nominal one, `lower` is
  // the category that stands against the rest.
  Rank lower = 0;
  Rank upper = 0;
  // In bits, summed over the node's weight.
  double gain = 0;
};

// A cut, with what C4.5 holds against it.
struct RatedCut : Cut {
  // How many cuts of the column the rules allowed.
  size_t candidates = 0;
  double split_information = 0;
};

// Finds the splits of highest information gain, exactly. `set` must outlive it. A node must have a
// sample, and may not weigh more than the set has rows.
class SplitSearch {
 public:
  static std::unique_ptr<SplitSearch> Create(const TrainingSet& set, const SplitRules& rules);
  virtual ~SplitSearch() = default;

  // The best cut of any of `columns`, if the rules allow one that gains anything.
  virtual std::optional<Cut> BestOf(const NodeSamples& node, std::span<const uint32_t> columns) = 0;

  // The best cut of one column, even without gain, if the rules allow any.
  virtual std::optional<RatedCut> Rate(const NodeSamples& node, uint32_t column) = 0;
};

}  // namespace faultgrid
