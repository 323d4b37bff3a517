#pragma once

#include <span>
#include <vector>

namespace faultgrid {

// Scores this close count as tied for a win: another seed moves a score by more than this on all
// but the largest tables.
inline constexpr double kNearTie = 0.005;

// Each score's rank, with 1 for the highest. Scores that differ by no more than rounding noise are
// tied and share their mean rank. NaNs tie for last place.
std::vector<double> RanksFromBest(std::span<const double> scores);

// Spearman's correlation of two rankings of the same items, which may have ties; 0 if either ties
// them all.
double Spearman(std::span<const double> ranks, std::span<const double> other_ranks);

}  // namespace faultgrid
