#include "engine/numeric/linear_svm.h"

#include <algorithm>

#include "engine/numeric/svm_solvers.h"

namespace faultgrid {

Hyperplane FitLinearSvm(const Matrix& points, std::span<const SvmExample> examples) {
  const double side = examples.front().side;
  if (std::ranges::all_of(examples, [&](const SvmExample& other) { return other.side == side; })) {
    return {.weights = std::vector<double>(points.columns()), .bias = side};
  }
  return SolveSvmByInteriorPoint(points, examples);
}

}  // namespace faultgrid
