#include "engine/statistics/friedman.h"

#include <boost/math/quadrature/trapezoidal.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace faultgrid {
namespace {

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }
double NormalDensity(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

// The chance that `draws` standard normal values lie within `range` of each other.
double RangeCdf(double range, double draws) {
  const auto largest_at = [&](double z) {
    return draws * NormalDensity(z) * std::pow(NormalCdf(z) - NormalCdf(z - range), draws - 1);
  };
  return boost::math::quadrature::trapezoidal(largest_at, -9.0, 9.0);
}

// The studentised range's quantile, for infinite degrees of freedom.
double RangeQuantile(double probability, double draws) {
  const auto [low, high] =
      boost::math::tools::bisect([&](double range) { return RangeCdf(range, draws) - probability; },
                                 0.0, 16.0, boost::math::tools::eps_tolerance<double>(36));
  return std::midpoint(low, high);
}

}  // namespace

FriedmanResult Friedman(const std::vector<std::vector<double>>& ranks_per_table) {
  const auto tables = static_cast<double>(ranks_per_table.size());
  const auto learners = static_cast<double>(ranks_per_table.front().size());
  const double middle = (learners + 1) / 2;

  // Ties shrink the spread of the ranks, so dividing by it is the usual correction.
  std::vector<double> mean_ranks(ranks_per_table.front().size());
  double spread_of_ranks = 0;
  for (const std::vector<double>& ranks : ranks_per_table) {
    for (size_t learner = 0; learner < ranks.size(); ++learner) {
      mean_ranks[learner] += ranks[learner];
      spread_of_ranks += std::pow(ranks[learner] - middle, 2);
    }
  }
  double spread_of_sums = 0;
  for (double& rank : mean_ranks) {
    spread_of_sums += std::pow(rank - tables * middle, 2);
    rank /= tables;
  }

  const double freedom = learners - 1;
  const double chi_squared = spread_of_ranks > 0 ? freedom * spread_of_sums / spread_of_ranks : 0;
  return {.mean_ranks = mean_ranks,
          .chi_squared = chi_squared,
          .p_value = boost::math::gamma_q(freedom / 2, chi_squared / 2),
          .critical_difference =
              RangeQuantile(0.95, learners) * std::sqrt(learners * (learners + 1) / (12 * tables))};
}

}  // namespace faultgrid
