#pragma once

#include <span>

#include "engine/numeric/linear_svm.h"

namespace faultgrid {

// The method behind FitLinearSvm. It needs examples on both sides, and takes a few dozen steps
// however hard the problem is, each costing (examples + columns) * columns^2.
Hyperplane SolveSvmByInteriorPoint(const Matrix& points, std::span<const SvmExample> examples);

}  // namespace faultgrid
