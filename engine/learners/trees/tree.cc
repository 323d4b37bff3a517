#include "engine/learners/trees/tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace faultgrid {
namespace {

// Whether every walk down a tree that was read from bytes stays within it. No node may have two
// parents, or the parts of a row without values could multiply.
bool IsSound(const Tree& tree, size_t columns, size_t classes) {
  std::vector<bool> has_parent(tree.nodes.size());
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    const Tree::Node& node = tree.nodes[i];
    const size_t first = node.first;
    if (node.test == Tree::Test::kLeaf) {
      if (first + classes > tree.scores.size()) return false;
      continue;
    }
    if (node.test > Tree::Test::kKnown || node.column >= columns || first <= i ||
        first + 1 >= tree.nodes.size() || has_parent[first] || has_parent[first + 1]) {
      return false;
    }
    has_parent[first] = has_parent[first + 1] = true;
  }
  return !tree.nodes.empty();
}

}  // namespace

uint32_t Tree::AddScores(std::span<const double> run) {
  scores.insert(scores.end(), run.begin(), run.end());
  return scores.size() - run.size();
}

uint32_t Tree::Fork(uint32_t node, Test test, uint32_t column, double threshold) {
  const uint32_t left = nodes.size();
  nodes[node] = {.threshold = threshold, .column = column, .first = left, .test = test};
  nodes.emplace_back();
  nodes.emplace_back();
  return left;
}

ScoreSums::ScoreSums(std::span<const Column> columns, std::span<const Row> rows, int classes)
    : columns_(columns), rows_(rows), sums_(rows.size(), classes) {}

// Rows descend in groups, a level at a time, so that their waits for memory overlap.
void ScoreSums::Add(const Tree& tree) {
  constexpr size_t kGroup = 256;
  for (uint32_t place = 0; place < rows_.size();) {
    while (place < rows_.size() && level_.size() < kGroup) level_.push_back({place++, 0, 1});
    while (!level_.empty()) Descend(tree);
  }
}

void ScoreSums::Descend(const Tree& tree) {
  for (const auto [place, index, weight] : level_) {
    const Tree::Node& node = tree.nodes[index];
    if (node.test == Tree::Test::kLeaf) {
      const double* score = &tree.scores[node.first];
      for (double& sum : sums_[place]) sum += weight * *score++;
      continue;
    }
    const double value = columns_[node.column].values[rows_[place]];
    if (node.test == Tree::Test::kKnown) {
      next_level_.push_back({place, node.first + IsMissing(value), weight});
    } else if (IsMissing(value)) {
      const double share = node.left_share;
      if (share > 0) next_level_.push_back({place, node.first, weight * share});
      if (share < 1) next_level_.push_back({place, node.first + 1, weight * (1 - share)});
    } else {
      next_level_.push_back({place, node.first + (value > node.threshold), weight});
    }
  }
  level_.swap(next_level_);
  next_level_.clear();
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

absl::Status TreeEnsemble::Save(ByteWriter& out) const {
  out.Write(link_, trees_);
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Model>> TreeEnsemble::Load(ByteReader& in,
                                                          std::span<const Column> columns,
                                                          int classes) {
  Link link{};
  std::vector<Tree> trees;
  in.Read(link, trees);
  in.Expect(link <= Link::kSoftmax);
  for (const Tree& tree : trees) in.Expect(IsSound(tree, columns.size(), classes));
  if (!in.ok()) return in.status();
  return std::make_unique<TreeEnsemble>(std::move(trees), classes, link);
}

}  // namespace faultgrid
