#include "engine/learners/trees/split_search.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <type_traits>
#include <vector>

#include "engine/learners/trees/histogram.h"

namespace faultgrid {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Forgives the rounding in sums of fractional weights.
constexpr double kWeightSlack = 1e-6;

// The search within one column, for one type of weight and one number of classes.
template <typename Count, size_t kClasses>
class ColumnSearch {
 public:
  ColumnSearch(const TrainingSet& set, const SplitRules& rules)
      : set_(set), rules_(rules), histogram_(set), inverses_(set.classes()) {
    if constexpr (kWhole) {
      n_log_n_.resize(set.rows() + 1);
      for (size_t n = 0; n < n_log_n_.size(); ++n) n_log_n_[n] = NLogN(n);
    }
  }

  // The column's best cut. One that gains less than `floor` may be passed over.
  std::optional<Cut> Find(const NodeSamples& node, uint32_t column, double floor) {
    histogram_.Fill(node.samples, column);
    if (histogram_.steps() == 0) return std::nullopt;
    const double tolerance = rules_.tolerance * node.weight;
    if (!set_.scale(column).nominal) return FindThreshold(column, floor, tolerance);
    return rules_.one_against_rest ? FindCategory(column, tolerance) : AllCategories(column);
  }

  std::optional<RatedCut> Rate(const NodeSamples& node, uint32_t column) {
    const std::optional<Cut> cut = Find(node, column, -kInfinity);
    if (!cut) return std::nullopt;
    if (set_.scale(column).nominal) return RatedCut{*cut, 1, table_.SplitInformation()};
    TabulateSides(0, best_step_);
    return RatedCut{*cut, candidates_, table_.SplitInformation()};
  }

 private:
  static constexpr bool kWhole = std::is_integral_v<Count>;

  size_t classes() const { return histogram_.classes(); }

  double Term(Count n) const {
    if constexpr (kWhole) return n_log_n_[n];
    return NLogN(n);
  }

  // The entropy that is left among the known values after a cut before `step`.
  double EntropyAfter(size_t step, const Count* known, Count known_weight) const {
    const Count* left = histogram_.ClassesBefore(step);
    const Count left_weight = histogram_.WeightBefore(step);
    double bits = Term(left_weight) + Term(known_weight - left_weight);
    for (size_t label = 0; label < classes(); ++label) {
      bits -= Term(left[label]) + Term(known[label] - left[label]);
    }
    return bits;
  }

  // No cut gains more nats than its chi-squared statistic, which takes no logarithm to compute.
  bool MayGain(double bits, size_t step, const Count* known, Count known_weight) const {
    const Count* left = histogram_.ClassesBefore(step);
    const double left_weight = histogram_.WeightBefore(step);
    double sum = 0;
    for (size_t label = 0; label < classes(); ++label) {
      const double excess = left[label] * known_weight - known[label] * left_weight;
      sum += excess * excess * inverses_[label];
    }
    return sum >= bits * std::numbers::ln2 * left_weight * (known_weight - left_weight);
  }

  std::optional<Cut> FindThreshold(uint32_t column, double floor, double tolerance) {
    const size_t steps = histogram_.steps();
    const Count* known = histogram_.ClassesBefore(steps);
    const Count known_weight = histogram_.WeightBefore(steps);
    const double min_side =
        std::max(rules_.min_branch,
                 std::min(rules_.min_side_share * known_weight, rules_.min_side_cap)) -
        kWeightSlack;
    size_t first = 1;
    size_t end = steps;
    while (first < end && histogram_.WeightBefore(first) < min_side) ++first;
    while (first < end && known_weight - histogram_.WeightBefore(end - 1) < min_side) --end;
    if (first == end) return std::nullopt;

    // The loop below scores known values alone, so it cannot judge a cut against the floor.
    if (histogram_.has_missing()) floor = -kInfinity;
    if (entropies_.size() < end) entropies_.resize(end);
    const double before = EntropyAfter(0, known, known_weight);
    double least = before - floor;
    if constexpr (!kWhole) {
      for (size_t label = 0; label < classes(); ++label) {
        inverses_[label] = known[label] > 0 ? 1 / known[label] : 0;
      }
    }
    for (size_t step = first; step < end; ++step) {
      const bool hopeless =
          !kWhole && !MayGain(before - least - tolerance, step, known, known_weight);
      entropies_[step] = hopeless ? kInfinity : EntropyAfter(step, known, known_weight);
      least = std::min(least, entropies_[step]);
    }
    if (least == before - floor) return std::nullopt;

    candidates_ = end - first;
    best_step_ = first;
    while (entropies_[best_step_] > least + tolerance) ++best_step_;
    Cut cut = {column, histogram_.rank(best_step_ - 1), histogram_.rank(best_step_),
               before - entropies_[best_step_]};
    if (histogram_.has_missing()) {
      TabulateSides(0, best_step_);
      cut.gain = table_.Gain(rules_.missing);
    }
    return cut;
  }

  std::optional<Cut> FindCategory(uint32_t column, double tolerance) {
    std::optional<Cut> best;
    for (size_t step = 0; step < histogram_.steps(); ++step) {
      TabulateSides(step, step + 1);
      if (!HasTwoBranches()) continue;
      const double gain = table_.Gain(rules_.missing);
      if (!best || gain > best->gain + tolerance) {
        best = {.column = column, .lower = histogram_.rank(step), .gain = gain};
      }
    }
    return best;
  }

  std::optional<Cut> AllCategories(uint32_t column) {
    StartTable(histogram_.steps());
    for (size_t step = 0; step < histogram_.steps(); ++step) {
      AddSteps(step, step + 1, table_.branch(step));
    }
    if (!HasTwoBranches()) return std::nullopt;
    return Cut{.column = column, .gain = table_.Gain(rules_.missing)};
  }

  bool HasTwoBranches() const {
    int heavy = 0;
    for (size_t i = 0; i < table_.branches(); ++i) {
      heavy += table_.BranchWeight(i) >= rules_.min_branch - kWeightSlack;
    }
    return heavy >= 2;
  }

  // Tabulates the steps in [first, end) against the others.
  void TabulateSides(size_t first, size_t end) {
    StartTable(2);
    AddSteps(first, end, table_.branch(0));
    AddSteps(0, first, table_.branch(1));
    AddSteps(end, histogram_.steps(), table_.branch(1));
  }

  void StartTable(size_t branches) {
    table_.Reset(branches, classes());
    AddSteps(histogram_.steps(), histogram_.steps() + histogram_.has_missing(), table_.missing());
  }

  void AddSteps(size_t first, size_t end, std::span<double> weights) const {
    for (size_t label = 0; label < classes(); ++label) {
      weights[label] +=
          histogram_.ClassesBefore(end)[label] - histogram_.ClassesBefore(first)[label];
    }
  }

  const TrainingSet& set_;
  SplitRules rules_;
  std::vector<double> n_log_n_;
  Histogram<Count, kClasses> histogram_;
  std::vector<double> entropies_;
  // Of each class's known weight.
  std::vector<double> inverses_;
  Contingency table_;
  // Of the last threshold found.
  size_t best_step_ = 0;
  size_t candidates_ = 0;
};

template <size_t kClasses>
class Search : public SplitSearch {
 public:
  Search(const TrainingSet& set, const SplitRules& rules)
      : tolerance_(rules.tolerance), whole_(set, rules), fractional_(set, rules) {}

  std::optional<Cut> BestOf(const NodeSamples& node, std::span<const uint32_t> columns) override {
    const double tolerance = tolerance_ * node.weight;
    std::optional<Cut> best;
    for (const uint32_t column : columns) {
      const double floor =
          !best ? tolerance : best->gain + (column < best->column ? -tolerance : tolerance);
      const std::optional<Cut> cut =
          node.whole ? whole_.Find(node, column, floor) : fractional_.Find(node, column, floor);
      if (cut && cut->gain > floor) best = cut;
    }
    return best;
  }

  std::optional<RatedCut> Rate(const NodeSamples& node, uint32_t column) override {
    return node.whole ? whole_.Rate(node, column) : fractional_.Rate(node, column);
  }

 private:
  double tolerance_;
  ColumnSearch<int32_t, kClasses> whole_;
  ColumnSearch<double, kClasses> fractional_;
};

}  // namespace

std::unique_ptr<SplitSearch> SplitSearch::Create(const TrainingSet& set, const SplitRules& rules) {
  if (set.classes() == 2) return std::make_unique<Search<2>>(set, rules);
  return std::make_unique<Search<kAnyClasses>>(set, rules);
}

}  // namespace faultgrid
