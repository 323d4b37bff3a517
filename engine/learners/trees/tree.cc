#include "engine/learners/trees/tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace faultgrid {

uint32_t Tree::AddScores(std::span<const double> run) {
  scores.insert(scores.end(), run.begin(), run.end());
  return scores.size() - run.size();
}

uint32_t Tree::Fork(uint32_t node, Test test, uint32_t column, double threshold, size_t children) {
  const uint32_t first = nodes.size();
  nodes[node] = {test, column, threshold, first, nodes[node].share};
  for (size_t i = 0; i < children; ++i) nodes.emplace_back();
  return first;
}

ScoreSums::ScoreSums(std::span<const Column> columns, std::span<const Row> rows, int classes)
    : columns_(columns), rows_(rows), sums_(rows.size(), classes) {}

// All rows descend together, a level at a time, so that their waits for memory overlap.
void ScoreSums::Add(const Tree& tree) {
  for (uint32_t place = 0; place < rows_.size(); ++place) level_.push_back({place, 0, 1});
  while (!level_.empty()) {
    for (const auto [place, index, weight] : level_) {
      const Tree::Node& node = tree.nodes[index];
      if (node.test == Tree::Test::kLeaf) {
        const double* score = &tree.scores[node.first];
        for (double& sum : sums_[place]) sum += weight * *score++;
        continue;
      }
      const Column& column = columns_[node.column];
      const double value = column.values[rows_[place]];
      if (node.test == Tree::Test::kKnown) {
        next_level_.push_back({place, node.first + IsMissing(value), weight});
      } else if (IsMissing(value)) {
        const size_t children = node.test == Tree::Test::kAtMost ? 2 : column.categories.size();
        for (uint32_t child = node.first; child < node.first + children; ++child) {
          const double share = tree.nodes[child].share;
          if (share > 0) next_level_.push_back({place, child, weight * share});
        }
      } else if (node.test == Tree::Test::kAtMost) {
        next_level_.push_back({place, node.first + (value > node.threshold), weight});
      } else {
        next_level_.push_back({place, node.first + static_cast<uint32_t>(value), weight});
      }
    }
    level_.swap(next_level_);
    next_level_.clear();
  }
}

Probabilities ScoreSums::Finish(Link link) && {
  for (size_t place = 0; place < rows_.size(); ++place) {
    const std::span<double> sums = sums_[place];
    if (link == Link::kSoftmax) {
      const double highest = std::ranges::max(sums);
      for (double& sum : sums) sum = std::exp(sum - highest);
    }
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (double& sum : sums) sum /= total;
  }
  return std::move(sums_);
}

absl::StatusOr<Probabilities> TreeEnsemble::Predict(std::span<const Column> columns,
                                                    std::span<const Row> rows) const {
  ScoreSums sums(columns, rows, classes_);
  for (const Tree& tree : trees_) sums.Add(tree);
  return std::move(sums).Finish(link_);
}

}  // namespace faultgrid
