#include "engine/numeric/linear_svm.h"

#include <Eigen/QR>
#include <algorithm>

#include "engine/numeric/svm_interior_point.h"

namespace faultgrid {
namespace {

// The best weights lie in the span of the points. With more columns than examples, a rotation
// brings that span into the first coordinates, and the problem is solved there.
Hyperplane SolveInSpan(const Matrix& points, std::span<const SvmExample> examples) {
  const size_t count = examples.size();
  Eigen::MatrixXd as_columns(points.columns(), count);
  for (size_t i = 0; i < count; ++i) {
    std::ranges::copy(points[examples[i].point], as_columns.col(i).data());
  }
  const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> rotation(as_columns);

  Matrix rotated(count, count);
  std::vector<SvmExample> renumbered(examples.begin(), examples.end());
  for (size_t i = 0; i < count; ++i) {
    std::copy_n(rotation.matrixQR().col(i).data(), i + 1, rotated[i].begin());
    renumbered[i].point = i;
  }
  Hyperplane plane = SolveSvmByInteriorPoint(rotated, renumbered);
  plane.weights.resize(points.columns());
  Eigen::VectorXd::Map(plane.weights.data(), points.columns())
      .applyOnTheLeft(rotation.householderQ());
  return plane;
}

}  // namespace

Hyperplane FitLinearSvm(const Matrix& points, std::span<const SvmExample> examples) {
  const double side = examples.front().side;
  if (std::ranges::all_of(examples, [&](const SvmExample& other) { return other.side == side; })) {
    return {.weights = std::vector<double>(points.columns()), .bias = side};
  }
  return points.columns() > examples.size() ? SolveInSpan(points, examples)
                                            : SolveSvmByInteriorPoint(points, examples);
}

}  // namespace faultgrid
