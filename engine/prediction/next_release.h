#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/numeric/matrix.h"

namespace faultgrid {

// On the next release of the training table, `auto` weighs a few signals per module. The weights
// are learned across projects, so an honest study takes three steps: RiskModel::ReleaseSignals for
// each pair of releases, FitReleaseWeights on the pairs of other families, and WeighSignals.

inline constexpr size_t kReleaseSignals = 2;
using ReleaseWeights = std::array<double, kReleaseSignals>;

// The weights that RiskModel::Score uses.
ReleaseWeights ShippedReleaseWeights();

// A later release whose defects are known.
struct LabelledRelease {
  // A row per module and kReleaseSignals columns.
  Matrix signals;
  std::vector<int> labels;
};

// Each release counts the same, whatever its size. With none, the weights leave the risks of the
// metrics as they are.
ReleaseWeights FitReleaseWeights(std::span<const LabelledRelease> releases);

// A risk per row of `signals`.
std::vector<double> WeighSignals(const Matrix& signals, const ReleaseWeights& weights);

}  // namespace faultgrid
