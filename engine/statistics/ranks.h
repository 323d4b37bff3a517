#pragma once

#include <span>
#include <vector>

namespace faultgrid {

// Each score's rank, with 1 for the highest. Scores that differ by no more than rounding noise are
// tied and share their mean rank. NaNs tie for last place.
std::vector<double> RanksFromBest(std::span<const double> scores);

}  // namespace faultgrid
