#include "coordinator/plans/comparison.h"

#include <algorithm>
#include <span>
#include <vector>

#include "engine/statistics/friedman.h"
#include "engine/statistics/ranks.h"
#include "protocol/measures.h"
#include "protocol/meta_base.h"

namespace faultgrid {
namespace {

constexpr double kSignificance = 0.05;

void AddFriedmanTest(const std::vector<std::vector<double>>& ranks, v1::Comparison& comparison) {
  const FriedmanResult result = Friedman(ranks);
  v1::FriedmanTest& test = *comparison.mutable_friedman();
  test.set_chi_squared(result.chi_squared);
  test.set_p_value(result.p_value);
  test.set_critical_difference(result.critical_difference);
  if (result.p_value >= kSignificance) return;
  for (v1::Standing& better : *comparison.mutable_standings()) {
    for (const v1::Standing& worse : comparison.standings()) {
      if (worse.mean_rank() - better.mean_rank() > result.critical_difference) {
        better.add_beats(worse.learner());
      }
    }
  }
}

v1::Comparison Compare(const Measure& measure, std::span<const v1::MetaBaseRow* const> rows) {
  const int learners = rows.front()->cells_size();
  std::vector<v1::Standing> standings(learners);
  std::vector<std::vector<double>> ranks;
  for (const v1::MetaBaseRow* row : rows) {
    const std::vector<double> scores = measure.ScoresOf(*row);
    ranks.push_back(RanksFromBest(scores));
    const double best = std::ranges::max(scores);
    for (int i = 0; i < learners; ++i) {
      v1::Standing& sums = standings[i];
      sums.set_learner(row->cells(i).learner());
      sums.set_mean_score(sums.mean_score() + scores[i]);
      sums.set_mean_rank(sums.mean_rank() + ranks.back()[i]);
      if (best - scores[i] <= kNearTie) sums.set_wins(sums.wins() + 1);
    }
  }
  for (v1::Standing& sums : standings) {
    sums.set_mean_score(sums.mean_score() / static_cast<double>(rows.size()));
    sums.set_mean_rank(sums.mean_rank() / static_cast<double>(rows.size()));
  }
  std::ranges::stable_sort(standings, {}, &v1::Standing::mean_rank);

  v1::Comparison comparison;
  comparison.set_measure(measure.name);
  comparison.set_tables(rows.size());
  comparison.set_near_tie(kNearTie);
  comparison.mutable_standings()->Add(standings.begin(), standings.end());
  if (rows.size() >= 2 && learners >= 2) AddFriedmanTest(ranks, comparison);
  return comparison;
}

}  // namespace

void RankAndCompare(v1::GridAnswer& answer) {
  RankCells(*answer.mutable_meta_base());
  std::vector<const v1::MetaBaseRow*> complete;
  for (const v1::MetaBaseRow& row : answer.meta_base().rows()) {
    if (row.cells_size() == answer.meta_base().learners_size()) complete.push_back(&row);
  }
  if (complete.empty()) return;
  for (const Measure& measure : kMeasures) {
    *answer.add_comparisons() = Compare(measure, complete);
  }
}

}  // namespace faultgrid
