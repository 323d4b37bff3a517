#include "engine/learners/trees/training_set.h"

#include <algorithm>
#include <numeric>

namespace faultgrid {

NodeSamples NodeSamples::Of(std::span<Sample> samples) {
  NodeSamples node{.samples = samples, .whole = true};
  for (const Sample& sample : samples) {
    node.weight += sample.weight;
    node.whole &= sample.weight == static_cast<uint32_t>(sample.weight);
  }
  return node;
}

TrainingSet::TrainingSet(const Dataset& data, std::span<const Row> rows)
    : rows_(rows.size()), width_(data.columns().size()), classes_(data.classes()) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  std::vector<uint32_t> renumbered(data.patterns().size(), kUnseen);
  std::vector<Row> pattern_rows;
  for (const auto [row, count] : MergeRepeats(data, rows)) {
    uint32_t& pattern = renumbered[data.patterns().of_row[row]];
    if (pattern == kUnseen) {
      pattern = pattern_rows.size();
      pattern_rows.push_back(row);
    }
    samples_.push_back(
        {pattern, static_cast<uint32_t>(data.labels()[row]), static_cast<double>(count)});
  }
  std::ranges::stable_sort(samples_, {}, &Sample::label);

  ranks_.resize(pattern_rows.size() * width_);
  for (size_t column = 0; column < width_; ++column) AddColumn(data, column, pattern_rows);
}

void TrainingSet::AddColumn(const Dataset& data, size_t column, std::span<const Row> pattern_rows) {
  const RankedColumn& all = data.ranked(column);
  std::vector<uint8_t> present(all.missing_rank() + 1);
  for (const Row row : pattern_rows) present[all.ranks[row]] = true;

  Scale& scale = scales_.emplace_back();
  scale.nominal = data.columns()[column].nominal();
  scale.has_missing = present.back();
  std::vector<Rank> new_ranks(present.size());
  if (scale.nominal) {
    scale.levels.resize(data.columns()[column].categories.size());
    std::iota(scale.levels.begin(), scale.levels.end(), 0);
    std::ranges::copy(all.levels, new_ranks.begin());
  } else {
    scale.levels.reserve(all.levels.size());
    for (size_t rank = 0; rank < all.levels.size(); ++rank) {
      new_ranks[rank] = scale.levels.size();
      if (present[rank]) scale.levels.push_back(all.levels[rank]);
    }
  }
  new_ranks.back() = scale.missing_rank();

  for (size_t pattern = 0; pattern < pattern_rows.size(); ++pattern) {
    ranks_[pattern * width_ + column] = new_ranks[all.ranks[pattern_rows[pattern]]];
  }
}

double TrainingSet::Midpoint(size_t column, Rank lower, Rank upper) const {
  const std::vector<double>& levels = scales_[column].levels;
  const double middle = std::midpoint(levels[lower], levels[upper]);
  return middle < levels[upper] ? middle : levels[lower];
}

ClassWeights TrainingSet::WeighClasses(std::span<const Sample> samples) const {
  ClassWeights weights(classes_);
  // Labels come in long runs, and a run's sum stays in a register.
  for (size_t i = 0; i < samples.size();) {
    const uint32_t label = samples[i].label;
    double run = 0;
    for (; i < samples.size() && samples[i].label == label; ++i) run += samples[i].weight;
    weights[label] += run;
  }
  return weights;
}

ClassWeights TrainingSet::ClassShares(std::span<const Sample> samples) const {
  ClassWeights shares = WeighClasses(samples);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace faultgrid
