#include "engine/learners/trees/adaboost.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/learners/trees/split_search.h"
#include "engine/learners/trees/tree.h"

namespace faultgrid {
namespace {

// Weights this close, as parts of the whole, are equal.
constexpr double kTolerance = 1e-6;
// Keeps a row that is right for thousands of rounds from vanishing.
constexpr double kLeastWeight = 1e-100;

// One test, with three outcomes. Without a cut, every row has the last of them.
class Stump {
 public:
  Stump(const TrainingSet& set, std::span<const Sample> samples, const std::optional<Cut>& cut)
      : set_(set), cut_(cut) {
    weights_.fill(ClassWeights(set.classes()));
    for (const Sample& sample : samples) weights_[SideOf(sample)][sample.label] += sample.weight;
    for (size_t side = 0; side < kSides; ++side) {
      ClassWeights& weights = weights_[side];
      if (std::ranges::max(weights) == 0) weights = set.WeighClasses(samples);
      // Reweighting often leaves classes tied but for rounding. The first of them wins.
      const double enough = std::ranges::max(weights) * (1 - 1e-10);
      while (weights[winners_[side]] < enough) ++winners_[side];
    }
  }

  bool IsWrong(const Sample& sample) const { return winners_[SideOf(sample)] != sample.label; }

  // A tree whose leaves score each class by its weight.
  Tree WithClassWeights() const { return WithScores(weights_); }

  // A tree whose leaves give `vote` to their heaviest class.
  Tree WithVote(double vote) const {
    PerSide scores;
    for (size_t side = 0; side < kSides; ++side) {
      scores[side].resize(set_.classes());
      scores[side][winners_[side]] = vote;
    }
    return WithScores(scores);
  }

 private:
  enum Side : uint8_t { kLeft, kRight, kUnknown, kSides };
  using PerSide = std::array<ClassWeights, kSides>;

  size_t SideOf(const Sample& sample) const {
    if (!cut_) return kUnknown;
    const TrainingSet::Scale& scale = set_.scale(cut_->column);
    const Rank rank = set_.ranks(cut_->column)(sample);
    if (rank == scale.missing_rank()) return kUnknown;
    return (scale.nominal ? rank == cut_->lower : rank <= cut_->lower) ? kLeft : kRight;
  }

  Tree WithScores(const PerSide& scores) const {
    Tree tree;
    const uint32_t unknown = tree.AddScores(scores[kUnknown]);
    if (!cut_) return tree;
    const uint32_t left = tree.AddScores(scores[kLeft]);
    const uint32_t right = tree.AddScores(scores[kRight]);

    const auto [column, lower, upper, gain] = *cut_;
    uint32_t node = tree.Fork(0, Tree::Test::kKnown, column);
    tree.nodes[node + 1].first = unknown;
    const bool nominal = set_.scale(column).nominal;
    if (nominal) {
      // The rest lies on both sides of the one category.
      const uint32_t below = tree.Fork(node, Tree::Test::kAtMost, column, lower - 1.0);
      tree.nodes[below].first = right;
      node = below + 1;
    }
    const double threshold = nominal ? lower : set_.Midpoint(column, lower, upper);
    node = tree.Fork(node, Tree::Test::kAtMost, column, threshold);
    tree.nodes[node].first = left;
    tree.nodes[node + 1].first = right;
    return tree;
  }

  const TrainingSet& set_;
  std::optional<Cut> cut_;
  PerSide weights_;
  std::array<uint32_t, kSides> winners_{};
};

class AdaBoost : public Learner {
 public:
  explicit AdaBoost(const Settings& settings) : rounds_(settings.at("rounds")) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    const TrainingSet set(data, rows);
    const auto search =
        SplitSearch::Create(set, {.missing = MissingRule::kOwnBranch, .one_against_rest = true});
    std::vector<uint32_t> columns(set.columns());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<Sample> samples = set.samples();

    Tree first_stump;
    std::vector<Tree> voters;
    for (int round = 0; round < rounds_; ++round) {
      const NodeSamples node = NodeSamples::Of(samples);
      const Stump stump(set, samples, search->BestOf(node, columns));
      if (round == 0) first_stump = stump.WithClassWeights();
      double error = 0;
      for (const Sample& sample : samples) error += sample.weight * stump.IsWrong(sample);
      error /= node.weight;
      if (error < kTolerance || error > 0.5 - kTolerance) break;

      voters.push_back(stump.WithVote(std::log((1 - error) / error)));
      // The wrong and the right rows each get half of the total weight.
      const std::array<double, 2> factors = {0.5 / (1 - error), 0.5 / error};
      for (Sample& sample : samples) {
        sample.weight = std::max(sample.weight * factors[stump.IsWrong(sample)], kLeastWeight);
      }
    }
    if (voters.size() <= 1) {
      return std::make_unique<TreeEnsemble>(std::vector{first_stump}, data.classes(),
                                            Link::kNormalize);
    }
    return std::make_unique<TreeEnsemble>(std::move(voters), data.classes(), Link::kSoftmax);
  }

 private:
  int rounds_;
};

}  // namespace

LearnerKind AdaBoostKind() {
  return {
      .name = "ab",
      .title = "AdaBoost",
      .version = "1",
      .parameters = {{"rounds", "most rounds of boosting", 10, 1, 100000, true}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<AdaBoost>(settings);
      },
      .load = TreeEnsemble::Load,
      .seconds_per_fold =
          [](const Settings& settings, const TableShape& shape) {
            return 2e-9 * settings.at("rounds") * shape.distinct_rows * shape.columns;
          },
  };
}

}  // namespace faultgrid
