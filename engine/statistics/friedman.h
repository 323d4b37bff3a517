#pragma once

#include <vector>

namespace faultgrid {

struct FriedmanResult {
  // Per learner.
  std::vector<double> mean_ranks;
  // Friedman's statistic, corrected for ties; 0 if every table ties all learners.
  double chi_squared;
  // The chance of a statistic this large if no learner is better than another.
  double p_value;
  // Nemenyi's test: two mean ranks that are further apart than this differ at the 0.05 level.
  double critical_difference;
};

// Tests whether learners differ over several tables. Takes RanksFromBest of the same learners, at
// least two, on each of at least two tables.
FriedmanResult Friedman(const std::vector<std::vector<double>>& ranks_per_table);

}  // namespace faultgrid
