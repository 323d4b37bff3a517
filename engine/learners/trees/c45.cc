#include "engine/learners/trees/c45.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/learners/trees/branches.h"
#include "engine/learners/trees/split_search.h"
#include "engine/learners/trees/tree.h"

namespace faultgrid {
namespace {

// Gains and weights this close are equal.
constexpr double kTolerance = 1e-6;

// How many errors to expect of a leaf: the upper limit of a confidence interval.
class ErrorEstimate {
 public:
  explicit ErrorEstimate(double confidence)
      : confidence_(confidence), z_(std::numbers::sqrt2 * boost::math::erfc_inv(2 * confidence)) {}

  double operator()(double weight, double errors) const {
    if (weight < kTolerance) return 0;
    if (errors >= 1) return WilsonLimit(weight, errors);
    // The normal approximation fails here, but the limit for no errors is known exactly.
    const double for_none = weight * (1 - std::pow(confidence_, 1 / weight));
    return std::lerp(for_none, WilsonLimit(weight, 1), errors);
  }

 private:
  double WilsonLimit(double n, double errors) const {
    if (errors + 0.5 >= n) return std::max(n, errors);
    const double rate = (errors + 0.5) / n;
    const double pull = z_ * z_ / n;
    const double margin = std::sqrt(pull * (rate * (1 - rate) + pull / 4));
    return n * (rate + pull / 2 + margin) / (1 + pull);
  }

  double confidence_;
  double z_;
};

// A tree's tests alone. Pruning moves subtrees, so all weights are found from the samples anew.
struct Draft {
  uint32_t column = 0;
  Rank last_left = 0;
  // None for a leaf.
  std::vector<Draft> children;
};

class TreeBuilder {
 public:
  TreeBuilder(const TrainingSet& set, double min_leaf, const ErrorEstimate& estimate)
      : set_(set),
        min_leaf_(min_leaf),
        estimate_(estimate),
        search_(SplitSearch::Create(set, {.min_branch = min_leaf,
                                          .min_side_share = 0.1 / set.classes(),
                                          .min_side_cap = 25,
                                          .tolerance = kTolerance})) {
    for (size_t column = 0; column < set.columns(); ++column) {
      all_many_valued_ &= IsManyValued(column);
    }
  }

  Tree Build() {
    std::vector<Sample> samples = set_.samples();
    const NodeSamples root = NodeSamples::Of(samples);
    Draft draft;
    Grow(draft, root, 0);
    Prune(draft, root);
    Tree tree;
    Write(draft, root, tree, 0);
    return tree;
  }

 private:
  Branches Deal(const Draft& draft, const NodeSamples& node) {
    return {branching_, node, draft.column, draft.last_left};
  }

  double ErrorsAsLeaf(const NodeSamples& node) const {
    return std::max(0.0, node.weight - std::ranges::max(set_.WeighClasses(node.samples)));
  }

  // Grows a subtree, but keeps it only if it makes fewer training errors than a leaf. Returns them.
  double Grow(Draft& draft, const NodeSamples& node, int depth) {
    const double leaf_errors = ErrorsAsLeaf(node);
    if (leaf_errors < kTolerance || node.weight < 2 * min_leaf_ - kTolerance ||
        depth == kMaxTreeDepth) {
      return leaf_errors;
    }
    const std::optional<Cut> cut = ChooseCut(node);
    if (!cut) return leaf_errors;

    draft = {.column = cut->column, .last_left = LastRankOnTheLeft(*cut)};
    const Branches branches = Deal(draft, node);
    draft.children.resize(branches.size());
    double errors = 0;
    for (size_t i = 0; i < branches.size(); ++i) {
      errors += Grow(draft.children[i], branches[i], depth + 1);
    }
    if (errors >= leaf_errors - 1e-3) draft.children.clear();
    return errors;
  }

  // Of the cuts with at least the mean gain, the one of highest gain ratio.
  std::optional<Cut> ChooseCut(const NodeSamples& node) {
    cuts_.clear();
    double total_gain = 0;
    int counted = 0;
    for (uint32_t column = 0; column < set_.columns(); ++column) {
      std::optional<RatedCut> cut = search_->Rate(node, column);
      if (!cut) continue;
      // A threshold must pay for the bits that name it.
      cut->gain -= std::log2(cut->candidates);
      if (!set_.scale(column).nominal && cut->gain < kTolerance * node.weight) continue;
      cuts_.push_back(*cut);
      if (all_many_valued_ || !IsManyValued(column)) {
        total_gain += cut->gain;
        ++counted;
      }
    }
    if (counted == 0) return std::nullopt;

    const double least_gain = total_gain / counted - 1e-3 * node.weight;
    std::optional<Cut> best;
    double best_ratio = 0;
    for (const RatedCut& cut : cuts_) {
      const double ratio = cut.gain / cut.split_information;
      if (cut.gain >= least_gain && ratio > best_ratio + kTolerance) {
        best = cut;
        best_ratio = ratio;
      }
    }
    return best;
  }

  // Such a column is nearly a row's name, and its gain would swamp the mean.
  bool IsManyValued(size_t column) const {
    const TrainingSet::Scale& scale = set_.scale(column);
    return scale.nominal && 10 * scale.levels.size() >= 3 * set_.rows();
  }

  // The threshold is the largest value in the whole training set that is not above the midpoint.
  Rank LastRankOnTheLeft(const Cut& cut) const {
    if (set_.scale(cut.column).nominal) return 0;
    const double* levels = set_.scale(cut.column).levels.data();
    const double limit = set_.Midpoint(cut.column, cut.lower, cut.upper);
    return std::upper_bound(levels + cut.lower, levels + cut.upper, limit) - levels - 1;
  }

  // From the bottom up, replaces a subtree by a leaf or by its heaviest branch unless that is
  // expected to be clearly worse. Returns the expected errors of what remains.
  double Prune(Draft& draft, const NodeSamples& node) {
    constexpr double kMargin = 0.1 + kTolerance;
    const double as_leaf = estimate_(node.weight, ErrorsAsLeaf(node));
    while (!draft.children.empty()) {
      const Branches branches = Deal(draft, node);
      double as_subtree = 0;
      size_t heaviest = 0;
      for (size_t i = 0; i < branches.size(); ++i) {
        as_subtree += Prune(draft.children[i], branches[i]);
        if (branches[i].weight > branches[heaviest].weight - kTolerance) heaviest = i;
      }
      const double as_branch = ExpectedErrors(draft.children[heaviest], node);
      if (as_leaf <= std::min(as_subtree, as_branch) + kMargin) break;
      if (as_branch > as_subtree + kMargin) return as_subtree;
      Draft raised = std::move(draft.children[heaviest]);
      draft = std::move(raised);
    }
    draft.children.clear();
    return as_leaf;
  }

  double ExpectedErrors(const Draft& draft, const NodeSamples& node) {
    if (draft.children.empty()) return estimate_(node.weight, ErrorsAsLeaf(node));
    const Branches branches = Deal(draft, node);
    double errors = 0;
    for (size_t i = 0; i < branches.size(); ++i) {
      errors += ExpectedErrors(draft.children[i], branches[i]);
    }
    return errors;
  }

  void Write(const Draft& draft, const NodeSamples& node, Tree& tree, uint32_t index) {
    if (draft.children.empty()) {
      tree.nodes[index].first = tree.AddScores(set_.ClassShares(node.samples));
      return;
    }
    const Branches branches = Deal(draft, node);
    const double threshold = set_.scale(draft.column).levels[draft.last_left];
    for (const auto [child, place] : branches.Write(tree, index, threshold)) {
      Write(draft.children[child], branches[child], tree, place);
    }
  }

  const TrainingSet& set_;
  double min_leaf_;
  ErrorEstimate estimate_;
  std::unique_ptr<SplitSearch> search_;
  Branches::Context branching_{.set = set_, .least_weight = kTolerance};
  bool all_many_valued_ = true;
  std::vector<RatedCut> cuts_;
};

class C45 : public Learner {
 public:
  explicit C45(const Settings& settings)
      : min_leaf_(settings.at("leaf")), estimate_(settings.at("confidence")) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    const TrainingSet set(data, rows);
    return std::make_unique<TreeEnsemble>(
        std::vector{TreeBuilder(set, min_leaf_, estimate_).Build()}, data.classes(),
        Link::kNormalize);
  }

 private:
  double min_leaf_;
  ErrorEstimate estimate_;
};

}  // namespace

LearnerKind C45Kind() {
  return {
      .name = "c45",
      .title = "C4.5 decision tree",
      .version = "1",
      .parameters = {{"confidence", "lower values prune more", 0.25, 0.0001, 0.5},
                     {"leaf", "fewest rows in two branches of a split", 2, 1, 1e6, true}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<C45>(settings);
      },
      .load = TreeEnsemble::Load,
      .seconds_per_fold =
          [](const Settings&, const TableShape& shape) {
            return 3e-9 * shape.distinct_rows * shape.columns * std::log2(shape.rows + 1);
          },
  };
}

}  // namespace faultgrid
