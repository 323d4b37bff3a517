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
  // Reorders the node's samples, which must outlive this. Each child keeps their order. `scratch`
  // saves an allocation; its contents do not matter.
  Branches(const TrainingSet& set, const NodeSamples& node, uint32_t column, Rank last_left,
           std::vector<Sample>& scratch);

  Branches(const Branches&) = delete;
  Branches& operator=(const Branches&) = delete;

  size_t size() const { return children_.size(); }
  const NodeSamples& operator[](size_t child) const { return children_[child]; }

  // Makes the leaf at `index` this test, and returns its first child. A child without samples is
  // finished, as a leaf with the node's class shares; the others are left to the caller.
  uint32_t Fork(Tree& tree, uint32_t index, double threshold) const;

 private:
  void SplitInPlace(Rank last_left, std::vector<Sample>& scratch);
  void DealCopies(Rank last_left);

  const TrainingSet& set_;
  NodeSamples node_;
  uint32_t column_;
  absl::InlinedVector<NodeSamples, 2> children_;
  std::vector<std::vector<Sample>> copies_;
};

}  // namespace faultgrid
