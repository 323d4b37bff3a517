#include "engine/learners/boosted_trees.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace faultgrid {
namespace {

size_t FeaturesOf(const Column& column) { return std::max<size_t>(column.categories.size(), 1); }

size_t MarginsPerRow(int classes) { return classes == 2 ? 1 : classes; }

float ScoreOf(const BoostedTree& tree, std::span<const float> point) {
  const BoostedNode* node = tree.data();
  while (node->below != 0) {
    const float value = point[node->feature];
    node = &tree[std::isnan(value)     ? node->missing
                 : value < node->value ? node->below
                                       : node->not_below];
  }
  return node->value;
}

class BoostedTrees final : public Model {
 public:
  BoostedTrees(std::vector<BoostedTree> trees, int classes)
      : trees_(std::move(trees)), classes_(classes) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    const SparseRows sparse(columns, rows);
    const size_t per_row = MarginsPerRow(classes_);
    // With two classes the base score counts as its log odds.
    std::vector<float> margins(rows.size() * per_row, classes_ == 2 ? 0 : kBaseScore);
    std::vector<float> point(sparse.width);
    for (size_t i = 0; i < rows.size(); ++i) {
      std::ranges::fill(point, std::numeric_limits<float>::quiet_NaN());
      for (size_t at = sparse.starts[i]; at < sparse.starts[i + 1]; ++at) {
        point[sparse.features[at]] = sparse.values[at];
      }
      for (size_t t = 0; t < trees_.size(); ++t) {
        margins[i * per_row + t % per_row] += ScoreOf(trees_[t], point);
      }
    }
    return ProbabilitiesOfMargins(margins, classes_);
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(trees_);
    return absl::OkStatus();
  }

 private:
  std::vector<BoostedTree> trees_;
  int classes_;
};

bool IsSound(const BoostedTree& tree, size_t features) {
  for (size_t i = 0; i < tree.size(); ++i) {
    const BoostedNode& node = tree[i];
    const auto [first, last] = std::minmax({node.below, node.not_below, node.missing});
    if (last != 0 && (first <= i || last >= tree.size() || node.feature >= features)) return false;
  }
  return !tree.empty();
}

}  // namespace

SparseRows::SparseRows(std::span<const Column> columns, std::span<const Row> rows) {
  // The library works in floats, and adds values to find a threshold.
  constexpr double kLargest = std::numeric_limits<float>::max() / 4;
  for (const Column& column : columns) width += FeaturesOf(column);
  features.reserve(rows.size() * columns.size());
  values.reserve(rows.size() * columns.size());
  for (const Row row : rows) {
    uint32_t first = 0;
    for (const Column& column : columns) {
      if (const double value = column.values[row]; !IsMissing(value)) {
        features.push_back(column.nominal() ? first + static_cast<uint32_t>(value) : first);
        values.push_back(column.nominal() ? 1 : std::clamp(value, -kLargest, kLargest));
      }
      first += FeaturesOf(column);
    }
    starts.push_back(values.size());
  }
}

Probabilities ProbabilitiesOfMargins(std::span<const float> margins, int classes) {
  const size_t per_row = MarginsPerRow(classes);
  Probabilities probabilities(margins.size() / per_row, classes);
  for (size_t i = 0; i < probabilities.rows(); ++i) {
    const std::span<const float> row = margins.subspan(i * per_row, per_row);
    const std::span<double> shares = probabilities[i];
    if (classes == 2) {
      shares[1] = 1 / (1 + std::exp(-row[0]));
      shares[0] = 1 - shares[1];
      continue;
    }
    const float highest = std::ranges::max(row);
    std::ranges::transform(row, shares.begin(), [&](float x) { return std::exp(x - highest); });
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;
  }
  return probabilities;
}

absl::StatusOr<std::unique_ptr<Model>> LoadBoostedTrees(ByteReader& in,
                                                        std::span<const Column> columns,
                                                        int classes) {
  std::vector<BoostedTree> trees;
  in.Read(trees);
  const size_t features = SparseRows(columns, {}).width;
  for (const BoostedTree& tree : trees) in.Expect(IsSound(tree, features));
  if (!in.ok()) return in.status();
  return std::make_unique<BoostedTrees>(std::move(trees), classes);
}

}  // namespace faultgrid
