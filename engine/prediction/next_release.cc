#include "engine/prediction/next_release.h"

namespace faultgrid {

ReleaseWeights ShippedReleaseWeights() { return {1, 0}; }

ReleaseWeights FitReleaseWeights(std::span<const LabelledRelease>) { return {1, 0}; }

std::vector<double> WeighSignals(const Matrix& signals, const ReleaseWeights& weights) {
  std::vector<double> risks(signals.rows());
  for (size_t row = 0; row < risks.size(); ++row) risks[row] = signals[row][0] * weights[0];
  return risks;
}

}  // namespace faultgrid
