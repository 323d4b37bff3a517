#include "engine/learners/trees/branches.h"

#include <algorithm>
#include <optional>

namespace faultgrid {
namespace {

// A part of a row that is lighter than this is dropped. Otherwise a table with many gaps would
// send a trace of nearly every row to every node.
constexpr double kLeastWeight = 1e-6;

}  // namespace

Branches::Branches(const TrainingSet& set, const NodeSamples& node, uint32_t column, Rank last_left,
                   std::vector<Sample>& scratch)
    : set_(set), node_(node), column_(column) {
  const TrainingSet::Scale& scale = set.scale(column);
  const auto is_missing = [&](const Sample& sample) {
    return set.ranks(sample)[column] == scale.missing_rank();
  };
  if (scale.nominal || (scale.has_missing && std::ranges::any_of(node.samples, is_missing))) {
    DealCopies(last_left);
  } else {
    SplitInPlace(last_left, scratch);
  }
}

void Branches::SplitInPlace(Rank last_left, std::vector<Sample>& scratch) {
  const std::span<Sample> samples = node_.samples;
  if (scratch.size() < samples.size()) scratch.resize(samples.size());
  // The side is unpredictable, so each sample is written to both and only one side advances.
  Sample* left = samples.data();
  Sample* right = scratch.data();
  double left_weight = 0;
  for (const Sample sample : samples) {
    const bool goes_left = set_.ranks(sample)[column_] <= last_left;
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

void Branches::DealCopies(Rank last_left) {
  const TrainingSet::Scale& scale = set_.scale(column_);
  const size_t count = scale.nominal ? scale.levels.size() : 2;
  const auto child_of = [&](const Sample& sample) -> std::optional<size_t> {
    const Rank rank = set_.ranks(sample)[column_];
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
      if (weight >= kLeastWeight) copies_[child].push_back({sample.pattern, sample.label, weight});
    }
  }
  for (std::vector<Sample>& copy : copies_) children_.push_back(NodeSamples::Of(copy));
}

uint32_t Branches::Fork(Tree& tree, uint32_t index, double threshold) const {
  const Tree::Test test = set_.scale(column_).nominal ? Tree::Test::kCategory : Tree::Test::kAtMost;
  const uint32_t first = tree.Fork(index, test, column_, threshold, size());
  std::optional<uint32_t> fallback;
  for (size_t i = 0; i < size(); ++i) {
    Tree::Node& child = tree.nodes[first + i];
    child.share = children_[i].weight / node_.weight;
    if (!children_[i].samples.empty()) continue;
    if (!fallback) fallback = tree.AddScores(set_.ClassShares(node_.samples));
    child.first = *fallback;
  }
  return first;
}

}  // namespace faultgrid
