#pragma once

#include <span>

#include "engine/numeric/linear_svm.h"

// The methods behind FitLinearSvm. Each needs examples on both sides.

namespace faultgrid {

// Takes a few dozen steps however hard the problem is, each costing examples * columns^2.
Hyperplane SolveSvmByInteriorPoint(const Matrix& points, std::span<const SvmExample> examples);

}  // namespace faultgrid
