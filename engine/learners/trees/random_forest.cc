#include "engine/learners/trees/random_forest.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "engine/learners/trees/branches.h"
#include "engine/learners/trees/split_search.h"
#include "engine/learners/trees/tree.h"

namespace faultgrid {
namespace {

struct ForestOptions {
  explicit ForestOptions(const Settings& settings)
      : trees(settings.at("trees")),
        features(settings.at("features")),
        depth(settings.at("depth")),
        leaf(settings.at("leaf")) {}

  size_t ColumnsPerNode(size_t columns) const {
    return features > 0 ? std::min(features, columns) : std::bit_width(columns);
  }

  // At the default of one row per leaf, even a fraction of a row may make a branch.
  SplitRules Rules() const {
    return {.min_branch = leaf > 1 ? leaf : 0, .missing = MissingRule::kSpread};
  }

  int trees;
  size_t features;
  int depth;
  double leaf;
};

// Grows the trees of one forest, reusing its memory from each to the next.
class TreeGrower {
 public:
  TreeGrower(const Dataset& data, std::span<const Row> rows, const ForestOptions& options)
      : options_(options),
        set_(data, rows),
        search_(SplitSearch::Create(set_, options.Rules())),
        columns_(set_.columns()) {
    for (uint32_t i = 0; i < set_.samples().size(); ++i) {
      sample_of_row_.insert(sample_of_row_.end(), static_cast<size_t>(set_.samples()[i].weight), i);
    }
    // All pure leaves of a class share one run of scores.
    const size_t classes = set_.classes();
    seedling_.scores.resize(classes * classes);
    for (size_t label = 0; label < classes; ++label) seedling_.scores[label * classes + label] = 1;
  }

  // The tree is valid until the next call.
  const Tree& Grow(uint64_t seed) {
    random_ = Random(seed);
    std::iota(columns_.begin(), columns_.end(), 0);
    tree_ = seedling_;
    GrowNode(0, DrawBootstrap(), 0);
    return tree_;
  }

 private:
  NodeSamples DrawBootstrap() {
    const uint32_t rows = set_.rows();
    draws_.assign(set_.samples().size(), 0);
    for (uint32_t i = 0; i < rows; ++i) ++draws_[sample_of_row_[random_.Below(rows)]];
    bag_.resize(draws_.size());
    size_t size = 0;
    for (size_t i = 0; i < draws_.size(); ++i) {
      bag_[size] = set_.samples()[i];
      bag_[size].weight = draws_[i];
      size += draws_[i] > 0;
    }
    return {.samples = {bag_.data(), size}, .weight = static_cast<double>(rows), .whole = true};
  }

  void GrowNode(uint32_t index, const NodeSamples& node, int depth) {
    // Samples stay in order of label.
    if (const uint32_t label = node.samples.front().label; label == node.samples.back().label) {
      tree_.nodes[index].first = label * set_.classes();
      return;
    }
    const std::optional<Cut> cut = MaySplit(node, depth) ? ChooseCut(node) : std::nullopt;
    if (!cut) {
      tree_.nodes[index].first = tree_.AddScores(set_.ClassShares(node.samples));
      return;
    }
    const Branches branches(branching_, node, cut->column, cut->lower);
    for (const auto [child, place] : branches.Write(tree_, index, Threshold(*cut))) {
      GrowNode(place, branches[child], depth + 1);
    }
  }

  bool MaySplit(const NodeSamples& node, int depth) const {
    const auto differ = [](const Sample& a, const Sample& b) { return a.pattern != b.pattern; };
    return depth < options_.depth && node.weight >= 2 * options_.leaf &&
           std::ranges::adjacent_find(node.samples, differ) != node.samples.end();
  }

  // The best cut of a few random columns. While there is none, one more column is drawn.
  std::optional<Cut> ChooseCut(const NodeSamples& node) {
    const size_t columns = columns_.size();
    for (size_t first = 0, end = options_.ColumnsPerNode(columns); first < columns; first = end++) {
      for (size_t i = first; i < end; ++i) {
        std::swap(columns_[i], columns_[i + random_.Below(columns - i)]);
      }
      if (auto cut = search_->BestOf(node, {&columns_[first], end - first})) return cut;
    }
    return std::nullopt;
  }

  // The midpoint itself belongs to the upper side.
  double Threshold(const Cut& cut) const {
    return std::nextafter(set_.Midpoint(cut.column, cut.lower, cut.upper),
                          set_.scale(cut.column).levels[cut.lower]);
  }

  ForestOptions options_;
  TrainingSet set_;
  std::unique_ptr<SplitSearch> search_;
  Branches::Context branching_{.set = set_, .least_weight = 0.01};
  std::vector<uint32_t> sample_of_row_;
  // What every tree starts as.
  Tree seedling_;

  Random random_{0};
  Tree tree_;
  std::vector<uint32_t> columns_;
  std::vector<uint32_t> draws_;
  std::vector<Sample> bag_;
};

class RandomForest : public Learner {
 public:
  explicit RandomForest(const Settings& settings) : options_(settings) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t seed) const override {
    std::vector<Tree> trees;
    ForEachTree(data, rows, seed, [&](const Tree& tree) { trees.push_back(tree); });
    return std::make_unique<TreeEnsemble>(std::move(trees), data.classes(), Link::kNormalize);
  }

  // Each tree votes while it is still in the cache, and no forest is ever held in memory.
  absl::StatusOr<std::vector<Probabilities>> PredictSplits(
      const Dataset& data, std::span<const Split> splits) const override {
    std::vector<Probabilities> predictions;
    for (const Split& split : splits) {
      ScoreSums sums(data.columns(), split.test, data.classes());
      ForEachTree(data, split.train, split.seed, [&](const Tree& tree) { sums.Add(tree); });
      predictions.push_back(std::move(sums).Finish(Link::kNormalize));
    }
    return predictions;
  }

 private:
  template <typename Use>
  void ForEachTree(const Dataset& data, std::span<const Row> rows, uint64_t seed, Use use) const {
    TreeGrower grower(data, rows, options_);
    for (int i = 0; i < options_.trees; ++i) use(grower.Grow(SeedOfPart(seed, i)));
  }

  ForestOptions options_;
};

}  // namespace

LearnerKind RandomForestKind() {
  return {
      .name = "rf",
      .title = "Random forest",
      .version = "1",
      .parameters = {{"trees", "trees in the forest", 100, 1, 100000, true},
                     {"features", "columns tried at a node; 0 for log2(columns) + 1", 0, 0, 1e6,
                      true},
                     {"depth", "most levels of splits", kMaxTreeDepth, 1, kMaxTreeDepth, true},
                     {"leaf", "fewest rows on each side of a split", 1, 1, 1e6, true}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<RandomForest>(settings);
      },
      .load = TreeEnsemble::Load,
      .seconds_per_fold =
          [](const Settings& settings, const TableShape& shape) {
            const ForestOptions options(settings);
            const double levels = std::min<double>(options.depth, std::log2(shape.rows + 1));
            return 2e-9 * options.trees * options.ColumnsPerNode(shape.columns) * levels *
                   shape.distinct_rows;
          },
  };
}

}  // namespace faultgrid
