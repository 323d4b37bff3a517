#include "engine/recommendation/ranking_forest.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "base/random.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {
namespace {

constexpr int kTrees = 100;
constexpr size_t kFewestInLeaf = 5;

}  // namespace

class RankingForest::Grower {
 public:
  explicit Grower(std::span<const MetaExample> known) : known_(known) {
    for (const MetaExample& example : known) ranks_.push_back(RanksFromBest(example.scores));
  }

  std::vector<Node> Grow(uint64_t seed) const {
    Random random(seed);
    std::vector<Node> tree(1);
    for (size_t i = 0; i < known_.size(); ++i) tree[0].leaf.push_back(random.Below(known_.size()));
    for (size_t index = 0; index < tree.size(); ++index) {
      std::optional<Cut> cut = BestCut(tree[index].leaf, random);
      if (!cut) continue;
      tree[index] = {.feature = cut->feature, .threshold = cut->threshold, .low = tree.size()};
      tree.push_back({.leaf = std::move(cut->low)});
      tree.push_back({.leaf = std::move(cut->high)});
    }
    return tree;
  }

 private:
  struct Cut {
    size_t feature;
    double threshold;
    Leaf low;
    Leaf high;
  };

  // Tries a few random features, each at its mean.
  std::optional<Cut> BestCut(const Leaf& tables, Random& random) const {
    if (tables.size() < 2 * kFewestInLeaf) return std::nullopt;
    std::vector<size_t> features(known_.front().features.size());
    std::iota(features.begin(), features.end(), 0);
    random.Shuffle(features);
    features.resize(std::min<size_t>(features.size(), std::bit_width(features.size() + 1)));

    std::optional<Cut> best;
    double most_agreement = Agreement(tables);
    for (const size_t feature : features) {
      Cut cut = CutAtMean(tables, feature);
      if (std::min(cut.low.size(), cut.high.size()) < kFewestInLeaf) continue;
      const double agreement = Agreement(cut.low) + Agreement(cut.high);
      if (agreement <= most_agreement) continue;
      most_agreement = agreement;
      best = std::move(cut);
    }
    return best;
  }

  Cut CutAtMean(const Leaf& tables, size_t feature) const {
    Cut cut{.feature = feature, .threshold = 0};
    for (const uint32_t table : tables) {
      cut.threshold += known_[table].features[feature] / tables.size();
    }
    for (const uint32_t table : tables) {
      (known_[table].features[feature] <= cut.threshold ? cut.low : cut.high).push_back(table);
    }
    return cut;
  }

  // n‖z‖² for n tables with mean ranks z. Their spread is a constant less 2‖z‖², so the cut with
  // the most agreement has the highest R².
  double Agreement(const Leaf& tables) const {
    std::vector<double> sums(ranks_.front().size());
    for (const uint32_t table : tables) {
      std::ranges::transform(sums, ranks_[table], sums.begin(), std::plus());
    }
    return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) / tables.size();
  }

  std::span<const MetaExample> known_;
  std::vector<std::vector<double>> ranks_;
};

RankingForest::RankingForest(std::span<const MetaExample> known, uint64_t seed) {
  const Grower grower(known);
  for (int i = 0; i < kTrees; ++i) trees_.push_back(grower.Grow(SeedOfPart(seed, i)));
}

std::vector<const RankingForest::Leaf*> RankingForest::Leaves(const TableFeatures& features) const {
  std::vector<const Leaf*> leaves;
  for (const std::vector<Node>& tree : trees_) {
    const Node* node = tree.data();
    while (node->low != 0) node = &tree[node->low + (features[node->feature] > node->threshold)];
    leaves.push_back(&node->leaf);
  }
  return leaves;
}

}  // namespace faultgrid
