#include "engine/learners/blend/blend.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/learners/blend/normal_scores.h"
#include "engine/learners/blend/random_tree.h"
#include "engine/numeric/logistic_regression.h"

namespace faultgrid {
namespace {

// A tree sees at most so many distinct rows, which bounds a model's size.
constexpr size_t kMostRowsPerTree = 8000;
// Nor does it split a node with less than one in so many of them.
constexpr size_t kFinestShare = 600;
constexpr double kForestShare = 0.5;
constexpr size_t kMostFeatures = 5000;

// The distinct training rows.
struct Examples {
  Codes codes;
  std::vector<Trials> trials;
};

// Up to `count` of the examples, in rising order.
std::vector<uint32_t> Sample(size_t examples, size_t count, Random& random) {
  std::vector<uint32_t> sample(std::min(examples, count) + 1);
  size_t taken = 0;
  for (uint32_t i = 0; i < examples; ++i) {
    sample[taken] = i;
    taken += random.Below(examples - i) < sample.size() - 1 - taken;
  }
  sample.pop_back();
  return sample;
}

// A coefficient for each feature, and then the intercept. More of any metric is expected to mean
// more risk, which steadies the fit where defects are few.
std::vector<double> FitLinear(const Examples& examples) {
  const size_t width = examples.codes.width();
  Matrix points(examples.trials.size(), width + 1);
  for (size_t i = 0; i < points.rows(); ++i) {
    std::ranges::transform(examples.codes[i], points[i].begin(), ScoreOfCode);
    points[i][width] = 1;
  }
  std::vector<Prior> priors(width, {.mean = 2.0 / width, .precision = 20});
  priors.push_back({.precision = 0.01});
  return FitLogistic(points, examples.trials, priors);
}

std::vector<double> LinearLogOdds(std::span<const double> linear, const Codes& codes) {
  std::vector<double> log_odds(codes.rows(), linear.back());
  for (size_t i = 0; i < log_odds.size(); ++i) {
    for (size_t j = 0; j < codes.width(); ++j) log_odds[i] += linear[j] * ScoreOfCode(codes[i][j]);
  }
  return log_odds;
}

// The trees' values sum to a probability.
std::vector<RandomTree> GrowForest(const Examples& examples, int trees, Random& random) {
  const RandomTreeOptions options{
      .candidates = static_cast<size_t>(std::ceil(std::sqrt(examples.codes.width()))),
      .fewest_targets = std::min(examples.trials.size(), kMostRowsPerTree) / kFinestShare,
      .least_weight = 3,
      .shrinkage = 7,
      .factor = 1.0 / trees};
  std::vector<RandomTree> forest;
  std::vector<Target> targets;
  while (std::ssize(forest) < trees) {
    targets.clear();
    for (const uint32_t i : Sample(examples.trials.size(), kMostRowsPerTree, random)) {
      const Trials& trials = examples.trials[i];
      targets.push_back(
          {i, static_cast<float>(trials.positive), static_cast<float>(trials.weight)});
    }
    forest.emplace_back(examples.codes, targets, options, random);
  }
  return forest;
}

// The trees' values sum to a correction of `log_odds`.
std::vector<RandomTree> Boost(const Examples& examples, std::vector<double> log_odds, int rounds,
                              Random& random) {
  const RandomTreeOptions options{
      .candidates = static_cast<size_t>(std::ceil(2 * std::sqrt(examples.codes.width()))),
      .depth = 5,
      .least_weight = 1,
      .ridge = 5,
      .factor = 5.0 / rounds};
  const size_t count = std::min(kMostRowsPerTree, (log_odds.size() + 1) / 2);
  std::vector<RandomTree> trees;
  std::vector<Target> targets;
  while (std::ssize(trees) < rounds) {
    targets.clear();
    for (const uint32_t i : Sample(log_odds.size(), count, random)) {
      const Trials& trials = examples.trials[i];
      const double p = Sigmoid(log_odds[i]);
      targets.push_back({i, static_cast<float>(trials.positive - trials.weight * p),
                         static_cast<float>(trials.weight * p * (1 - p))});
    }
    trees.emplace_back(examples.codes, targets, options, random)
        .AddValues(examples.codes, log_odds);
  }
  return trees;
}

class BlendModel final : public Model {
 public:
  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    const Codes codes = scores.Apply(columns, rows);
    std::vector<double> votes(rows.size());
    for (const RandomTree& tree : forest) tree.AddValues(codes, votes);
    const std::vector<double> log_odds = BoostedLogOdds(codes);
    Probabilities probabilities(rows.size(), 2);
    for (size_t i = 0; i < rows.size(); ++i) {
      probabilities[i][kDefective] =
          std::lerp(Sigmoid(log_odds[i]), std::clamp(votes[i], 0.0, 1.0), kForestShare);
      probabilities[i][kClean] = 1 - probabilities[i][kDefective];
    }
    return probabilities;
  }

  std::optional<Matrix> Contributions(std::span<const Column> columns,
                                      std::span<const Row> rows) const override {
    const Codes codes = scores.Apply(columns, rows);
    const Matrix to_votes = ContributionsOf(forest, codes);
    const Matrix to_log_odds = ContributionsOf(boosted, codes);
    const std::vector<double> log_odds = BoostedLogOdds(codes);
    Matrix contributions(rows.size(), columns.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      // Halfway to an ordinary row, the curve has about the slope of the whole way there.
      const double p = Sigmoid(std::midpoint(log_odds[i], linear.back()));
      for (size_t j = 0; j < codes.width(); ++j) {
        const double push = to_log_odds[i][j] + linear[j] * ScoreOfCode(codes[i][j]);
        contributions[i][scores.ColumnOf(j)] +=
            std::lerp(push * p * (1 - p), to_votes[i][j], kForestShare);
      }
    }
    return contributions;
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(*this);
    return absl::OkStatus();
  }

  static auto Fields(auto& self) {
    return std::tie(self.scores, self.linear, self.boosted, self.forest);
  }

  NormalScores scores;
  std::vector<double> linear;
  std::vector<RandomTree> boosted;
  std::vector<RandomTree> forest;

 private:
  std::vector<double> BoostedLogOdds(const Codes& codes) const {
    std::vector<double> log_odds = LinearLogOdds(linear, codes);
    for (const RandomTree& tree : boosted) tree.AddValues(codes, log_odds);
    return log_odds;
  }

  static Matrix ContributionsOf(std::span<const RandomTree> trees, const Codes& codes) {
    Matrix contributions(codes.rows(), codes.width());
    for (const RandomTree& tree : trees) {
      for (size_t i = 0; i < codes.rows(); ++i) tree.AddContributions(codes[i], contributions[i]);
    }
    return contributions;
  }
};

class Blend final : public Learner {
 public:
  explicit Blend(int trees) : trees_(trees) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t seed) const override {
    if (data.classes() != 2) return absl::InvalidArgumentError("auto knows only two classes");
    if (FitEncoding(data.columns(), {}, Scaling::kUnit).size() > kMostFeatures) {
      return absl::InvalidArgumentError(
          absl::StrCat("auto takes up to ", kMostFeatures,
                       " metrics, where each category counts as one; remove some columns"));
    }
    auto model = std::make_unique<BlendModel>();
    model->scores = NormalScores(data.columns(), rows);

    std::vector<Row> distinct;
    std::vector<Trials> trials;
    for (auto [row, count] : MergeRepeats(data, rows)) {
      distinct.push_back(row);
      const double weight = count;
      trials.push_back({data.labels()[row] == kDefective ? weight : 0, weight});
    }
    const Examples examples{model->scores.Apply(data.columns(), distinct), std::move(trials)};

    Random random(seed);
    model->linear = FitLinear(examples);
    model->boosted = Boost(examples, LinearLogOdds(model->linear, examples.codes), trees_, random);
    model->forest = GrowForest(examples, trees_, random);
    return model;
  }

  double Threshold(const Dataset& data, std::span<const Row> rows) const override {
    const auto is_defective = [&](Row row) { return data.labels()[row] == kDefective; };
    return static_cast<double>(std::ranges::count_if(rows, is_defective)) / rows.size();
  }

 private:
  int trees_;
};

absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in, std::span<const Column> columns,
                                            int classes) {
  auto model = std::make_unique<BlendModel>();
  in.Read(*model);
  const size_t width = model->scores.width();
  const auto fits = [&](const RandomTree& tree) { return tree.Fits(width); };
  in.Expect(classes == 2 && model->scores.Fit(columns) && model->linear.size() == width + 1 &&
            std::ranges::all_of(model->boosted, fits) && std::ranges::all_of(model->forest, fits));
  RETURN_IF_ERROR(in.status());
  return model;
}

double SecondsPerFold(const Settings& settings, const TableShape& shape) {
  const double rows = std::min(shape.distinct_rows, kMostRowsPerTree);
  return 1e-4 + 1.5e-7 * shape.rows * shape.columns +
         2.5e-9 * settings.at("trees") * rows * std::log2(rows + 1) * std::sqrt(shape.columns);
}

}  // namespace

LearnerKind BlendKind() {
  return {
      .name = "auto",
      .title = "Blend of extra trees and boosted logistic regression",
      .version = "1",
      .parameters = {{.name = "trees",
                      .meaning = "trees in the forest, and rounds of boosting",
                      .default_value = 100,
                      .min = 10,
                      .max = 10'000,
                      .whole = true}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<Blend>(static_cast<int>(settings.at("trees")));
      },
      .load = Load,
      .seconds_per_fold = SecondsPerFold,
  };
}

}  // namespace faultgrid
