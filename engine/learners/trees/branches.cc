#include "engine/learners/trees/branches.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace faultgrid {

Branches::Branches(Context& context, const NodeSamples& node, uint32_t column, Rank last_left)
    : set_(context.set), node_(node), column_(column) {
  const TrainingSet::Scale& scale = set_.scale(column);
  const auto is_missing = [&](const Sample& sample) {
    return set_.ranks(column)(sample) == scale.missing_rank();
  };
  if (scale.nominal || (scale.has_missing && std::ranges::any_of(node.samples, is_missing))) {
    DealCopies(last_left, context.least_weight);
  } else {
    SplitInPlace(last_left, context.scratch);
  }
}

void Branches::SplitInPlace(Rank last_left, std::vector<Sample>& scratch) {
  const std::span<Sample> samples = node_.samples;
  if (scratch.size() < samples.size()) scratch.resize(samples.size());
  // The side is unpredictable, so each sample is written to both and only one side advances.
  Sample* left = samples.data();
  Sample* right = scratch.data();
  double left_weight = 0;
  const TrainingSet::ColumnRanks rank_of = set_.ranks(column_);
  for (const Sample sample : samples) {
    const bool goes_left = rank_of(sample) <= last_left;
    *left = sample;
    *right = sample;
    left += goes_left;
    right += !goes_left;
    left_weight += sample.weight * goes_left;
  }
  std::copy(scratch.data(), right, left);

  const std::span<Sample> lefts(samples.data(), left);
  const std::span<Sample> rights = samples.subspan(lefts.size());
  if (node_.whole) {
    children_.push_back({lefts, left_weight, true});
    children_.push_back({rights, node_.weight - left_weight, true});
  } else {
    children_.push_back(NodeSamples::Of(lefts));
    children_.push_back(NodeSamples::Of(rights));
  }
}

void Branches::DealCopies(Rank last_left, double least_weight) {
  const TrainingSet::Scale& scale = set_.scale(column_);
  const size_t count = scale.nominal ? scale.levels.size() : 2;
  const auto child_of = [&](const Sample& sample) -> std::optional<size_t> {
    const Rank rank = set_.ranks(column_)(sample);
    if (rank == scale.missing_rank()) return std::nullopt;
    return scale.nominal ? rank : rank > last_left;
  };

  std::vector<double> shares(count);
  double known = 0;
  for (const Sample& sample : node_.samples) {
    if (const std::optional<size_t> child = child_of(sample)) {
      shares[*child] += sample.weight;
      known += sample.weight;
    }
  }
  for (double& share : shares) share = known > 0 ? share / known : 1.0 / count;

  copies_.resize(count);
  for (const Sample& sample : node_.samples) {
    if (const std::optional<size_t> child = child_of(sample)) {
      copies_[*child].push_back(sample);
      continue;
    }
    for (size_t child = 0; child < count; ++child) {
      const double weight = sample.weight * shares[child];
      if (weight >= least_weight) copies_[child].push_back({sample.pattern, sample.label, weight});
    }
  }
  for (std::vector<Sample>& copy : copies_) children_.push_back(NodeSamples::Of(copy));
}

Branches::Places Branches::Write(Tree& tree, uint32_t index, double threshold) const {
  const auto is_empty = [](const NodeSamples& child) { return child.samples.empty(); };
  const bool needs_fallback = std::ranges::any_of(children_, is_empty);
  const uint32_t fallback = needs_fallback ? tree.AddScores(set_.ClassShares(node_.samples)) : 0;
  Places places;
  // Numeric: one test between two children. Nominal: tests that bisect the categories' numbers.
  const auto write = [&](auto& self, uint32_t at, uint32_t first, uint32_t end) -> void {
    const double weight = WeightOf(first, end);
    if (weight == 0) {
      tree.nodes[at].first = fallback;
    } else if (end - first == 1) {
      places.push_back({first, at});
    } else {
      const uint32_t middle = std::midpoint(first, end);
      const double last_left = set_.scale(column_).nominal ? middle - 1 : threshold;
      const uint32_t left = tree.Fork(at, Tree::Test::kAtMost, column_, last_left);
      tree.nodes[at].left_share = WeightOf(first, middle) / weight;
      self(self, left, first, middle);
      self(self, left + 1, middle, end);
    }
  };
  write(write, index, 0, size());
  return places;
}

double Branches::WeightOf(uint32_t first, uint32_t end) const {
  double weight = 0;
  for (uint32_t child = first; child < end; ++child) weight += children_[child].weight;
  return weight;
}

}  // namespace faultgrid
