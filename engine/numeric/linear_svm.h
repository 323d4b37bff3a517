#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "engine/numeric/matrix.h"

namespace faultgrid {

// The function weights . point + bias.
struct Hyperplane {
  std::vector<double> weights;
  double bias = 0;

  double At(std::span<const double> point) const {
    return std::transform_reduce(weights.begin(), weights.end(), point.begin(), bias);
  }

  static auto Fields(auto& self) { return std::tie(self.weights, self.bias); }
};

struct SvmExample {
  // A row of the points.
  size_t point;
  // +1 or -1.
  double side;
  // C times the number of rows that the example stands for. Above zero.
  double cost;
};

// The linear support vector machine: the plane that minimises
//   |weights|^2 / 2 + sum of cost * max(0, 1 - side * plane.At(point)).
// Points should be scaled to about [0, 1]. If all examples are on one side, the plane is the
// constant of that side. There must be an example.
Hyperplane FitLinearSvm(const Matrix& points, std::span<const SvmExample> examples);

}  // namespace faultgrid
