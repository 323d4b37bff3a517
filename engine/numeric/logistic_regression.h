#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/numeric/matrix.h"

namespace faultgrid {

inline double Sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Finite even for a certainty.
inline double LogOdds(double probability) {
  const double held = std::clamp(probability, 1e-4, 1 - 1e-4);
  return std::log(held / (1 - held));
}

// What a coefficient is taken to be before any point is seen.
struct Prior {
  double mean = 0;
  // The inverse of its variance; above zero.
  double precision = 1;
};

// Of `weight` cases at a point, `positive` were positive.
struct Trials {
  double positive;
  double weight;
};

// The most probable coefficients, one for each column of `points` and each of `priors`. An
// intercept is a column of ones. Points beyond the last of `trials` are ignored.
std::vector<double> FitLogistic(const Matrix& points, std::span<const Trials> trials,
                                std::span<const Prior> priors);

}  // namespace faultgrid
