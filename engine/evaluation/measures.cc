#include "engine/evaluation/measures.h"

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "engine/data/dataset.h"

namespace faultgrid {

double Auc(std::span<const double> risks, std::span<const int> labels) {
  const RankedColumn ranked = RankColumn(risks);
  std::vector<std::array<double, 2>> rows_at_level(ranked.levels.size() + 1);
  for (size_t row = 0; row < risks.size(); ++row) ++rows_at_level[ranked.ranks[row]][labels[row]];

  double clean = 0;
  double defective = 0;
  double ordered_pairs = 0;
  for (const auto& rows : rows_at_level) {
    ordered_pairs += rows[kDefective] * (clean + rows[kClean] / 2);
    clean += rows[kClean];
    defective += rows[kDefective];
  }
  return ordered_pairs / (clean * defective);
}

double Balance(std::span<const double> risks, std::span<const int> labels, double threshold) {
  std::array<double, 2> rows{};
  std::array<double, 2> flagged{};
  for (size_t row = 0; row < risks.size(); ++row) {
    ++rows[labels[row]];
    if (risks[row] > threshold) ++flagged[labels[row]];
  }
  const double recall = flagged[kDefective] / rows[kDefective];
  const double false_alarms = flagged[kClean] / rows[kClean];
  return 1 - std::hypot(false_alarms, 1 - recall) / std::numbers::sqrt2;
}

}  // namespace faultgrid
