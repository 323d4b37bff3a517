#include "engine/learners/trees/split_search.h"

#include <map>

#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

// The gain of parting `samples` after a rank, straight from the definition.
double GainByDefinition(const TrainingSet& set, std::span<const Sample> samples, uint32_t column,
                        Rank last_left) {
  double total = 0;
  std::map<bool, double> sides;
  std::map<uint32_t, double> classes;
  std::map<std::pair<bool, uint32_t>, double> cells;
  for (const Sample& sample : samples) {
    const bool left = set.ranks(column)(sample) <= last_left;
    total += sample.weight;
    sides[left] += sample.weight;
    classes[sample.label] += sample.weight;
    cells[{left, sample.label}] += sample.weight;
  }
  double bits = 0;
  for (const auto& [cell, weight] : cells) {
    bits += weight * std::log2(weight * total / (sides[cell.first] * classes[cell.second]));
  }
  return bits;
}

// Columns of few, some and many values, so that nodes of different sizes take every path.
Dataset ThreeScales(int classes) {
  Random random(1);
  std::vector<std::vector<double>> rows;
  std::vector<int> labels;
  for (int i = 0; i < 4000; ++i) {
    labels.push_back(random.Below(classes));
    const auto noisy = [&] { return random.Uniform() + 0.1 * labels.back(); };
    rows.push_back({std::round(4 * noisy()), std::round(100 * noisy()), noisy()});
  }
  return DatasetOf(rows, labels);
}

TEST(SplitSearch, FindsWhatTryingEveryCutFinds) {
  const std::vector<uint32_t> columns = {2, 0, 1};
  Random random(2);
  for (const int classes : {2, 5}) {
    const Dataset data = ThreeScales(classes);
    const TrainingSet set(data, data.AllRows());
    const auto search = SplitSearch::Create(set, {});
    for (int trial = 0; trial < 40; ++trial) {
      SCOPED_TRACE(trial);
      std::vector<Sample> samples = set.samples();
      random.Shuffle(samples);
      samples.resize(trial < 38 ? 2 + trial : 150);
      for (Sample& sample : samples) {
        sample.weight = trial % 2 == 0 ? 1 + random.Below(3) : 0.01 + random.Uniform();
      }
      const NodeSamples node = NodeSamples::Of(samples);

      double highest = 0;
      for (const uint32_t column : columns) {
        double best = 0;
        for (const Sample& sample : samples) {
          best = std::max(best, GainByDefinition(set, samples, column, set.ranks(column)(sample)));
        }
        EXPECT_NEAR(search->Rate(node, column).value_or(RatedCut{}).gain, best, 1e-7);
        highest = std::max(highest, best);
      }
      const Cut cut = search->BestOf(node, columns).value_or(Cut{});
      EXPECT_NEAR(cut.gain, highest, 1e-7);
      EXPECT_NEAR(GainByDefinition(set, samples, cut.column, cut.lower), highest, 1e-7);
    }
  }
}

TEST(SplitSearch, GivesTiesToTheLowerColumnAndCut) {
  const Dataset data = DatasetOf({{1, 4}, {2, 3}, {3, 2}, {4, 1}}, {1, 0, 0, 1});
  const TrainingSet set(data, data.AllRows());
  std::vector<Sample> samples = set.samples();
  const std::optional<Cut> cut =
      SplitSearch::Create(set, {})->BestOf(NodeSamples::Of(samples), std::vector{1U, 0U});
  EXPECT_THAT(cut, testing::Optional(testing::FieldsAre(0, 0, 1, testing::_)));
}

TEST(SplitSearch, ScoresMissingValuesByTheRule) {
  // Four known rows part perfectly. Two more, of the second class, lack the value.
  const Dataset data = DatasetOf({{1}, {1}, {2}, {2}, {kMissing}, {kMissing}}, {0, 0, 1, 1, 1, 1});
  const TrainingSet set(data, data.AllRows());
  std::vector<Sample> samples = set.samples();
  const auto rate = [&](MissingRule rule) {
    return *SplitSearch::Create(set, {.missing = rule})->Rate(NodeSamples::Of(samples), 0);
  };
  const double one_in_three = std::log2(3) - 2.0 / 3;
  EXPECT_NEAR(rate(MissingRule::kIgnore).gain, 4, 1e-12);
  EXPECT_NEAR(rate(MissingRule::kSpread).gain, 3 * one_in_three, 1e-12);
  EXPECT_NEAR(rate(MissingRule::kOwnBranch).gain, 6 * one_in_three, 1e-12);
  EXPECT_NEAR(rate(MissingRule::kIgnore).split_information, 6 * std::log2(3), 1e-12);
}

}  // namespace
}  // namespace faultgrid
