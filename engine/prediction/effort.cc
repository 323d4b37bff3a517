#include "engine/prediction/effort.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/data/dataset.h"
#include "engine/prediction/size.h"

namespace faultgrid {
namespace {

// The modules that have one score.
struct Tie {
  // As shares of the table's.
  double lines = 0;
  double defects = 0;

  double clean_modules = 0;
  double defective_modules = 0;
};

// From the highest score down.
std::vector<Tie> GroupTies(std::span<const double> scores, std::span<const double> costs,
                           std::span<const double> defects) {
  const double all_lines = std::accumulate(costs.begin(), costs.end(), 0.0);
  const double all_defects = std::accumulate(defects.begin(), defects.end(), 0.0);
  const RankedColumn ranked = RankColumn(scores);
  std::vector<Tie> ties(ranked.levels.size() + 1);
  for (size_t row = 0; row < scores.size(); ++row) {
    Tie& tie = ties[ranked.ranks[row]];
    tie.lines += costs[row] / all_lines;
    tie.defects += defects[row] / all_defects;
    ++(defects[row] > 0 ? tie.defective_modules : tie.clean_modules);
  }
  std::ranges::reverse(ties);
  return ties;
}

double DefectsFound(std::span<const Tie> ties) {
  double found = 0;
  double budget = kReviewBudget;
  for (const Tie& tie : ties) {
    if (tie.lines > budget) return found + tie.defects * budget / tie.lines;
    found += tie.defects;
    budget -= tie.lines;
  }
  return found;
}

double AreaUnderCurve(std::span<const Tie> ties) {
  double area = 0;
  double found = 0;
  for (const Tie& tie : ties) {
    area += tie.lines * (found + tie.defects / 2);
    found += tie.defects;
  }
  return area;
}

double FalseAlarms(std::span<const Tie> ties) {
  double alarms = 0;
  for (const Tie& tie : ties) {
    // The defective modules cut the clean ones of their tie into runs of equal expected length.
    alarms += tie.clean_modules / (tie.defective_modules + 1);
    if (tie.defective_modules > 0) break;
  }
  return alarms;
}

}  // namespace

EffortMeasures MeasureEffort(std::span<const double> scores, std::span<const double> sizes,
                             std::span<const double> defects) {
  if (std::ranges::none_of(defects, [](double count) { return count > 0; })) {
    return {.defects_found = kMissing, .popt = kMissing, .false_alarms = kMissing};
  }
  const std::vector<double> costs = ReviewCosts(sizes);
  const std::vector<Tie> ties = GroupTies(scores, costs, defects);
  const double best = AreaUnderCurve(GroupTies(RisksPerLine(defects, sizes), costs, defects));
  // The worst order is the best one backwards.
  const double worst = 1 - best;
  constexpr double kRoundingNoise = 1e-9;
  return {.defects_found = DefectsFound(ties),
          .popt = best - worst > kRoundingNoise ? (AreaUnderCurve(ties) - worst) / (best - worst)
                                                : kMissing,
          .false_alarms = FalseAlarms(ties)};
}

}  // namespace faultgrid
