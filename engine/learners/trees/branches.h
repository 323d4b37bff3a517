#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/learners/trees/training_set.h"
#include "engine/learners/trees/tree.h"

namespace faultgrid {

// No learner grows a tree deeper, which bounds the stack and the time that any table can take.
inline constexpr int kMaxTreeDepth = 1000;

// A node's samples, dealt to its children. A numeric column has two: the ranks up to `last_left`,
// and the rest. A nominal one has a child for each category. A sample that lacks the value goes to
// every child, with a part of its weight.
class Branches {
 public:
  // What all the splits of a tree share.
  struct Context {
    const TrainingSet& set;
    // A lighter part of a sample is dropped. Otherwise a table with many gaps would send a trace of
    // nearly every row to every node.
    double least_weight;
    std::vector<Sample> scratch;
  };

  // Reorders the node's samples, which must outlive this. Each child keeps their order.
  Branches(Context& context, const NodeSamples& node, uint32_t column, Rank last_left);

  Branches(const Branches&) = delete;
  Branches& operator=(const Branches&) = delete;

  size_t size() const { return children_.size(); }
  const NodeSamples& operator[](size_t child) const { return children_[child]; }

  // Where a child is in a tree.
  struct Place {
    uint32_t child;
    uint32_t index;
  };
  using Places = absl::InlinedVector<Place, 2>;

  // Makes the leaf at `index` into this split, and returns the children that have samples, for the
  // caller to finish. The others answer with the node's class shares. Only a numeric column has a
  // use for `threshold`.
  Places Write(Tree& tree, uint32_t index, double threshold) const;

 private:
  void SplitInPlace(Rank last_left, std::vector<Sample>& scratch);
  void DealCopies(Rank last_left, double least_weight);
  double WeightOf(uint32_t first, uint32_t end) const;

  const TrainingSet& set_;
  NodeSamples node_;
  uint32_t column_;
  absl::InlinedVector<NodeSamples, 2> children_;
  std::vector<std::vector<Sample>> copies_;
};

}  // namespace faultgrid
