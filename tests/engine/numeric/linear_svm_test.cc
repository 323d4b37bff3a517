#include "engine/numeric/linear_svm.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/random.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

// Each example is a point's coordinates, then its side, then its cost.
using Problem = std::vector<std::vector<double>>;

// The weights, then the bias.
std::vector<double> Fit(const Problem& problem) {
  const size_t columns = problem[0].size() - 2;
  Matrix points(problem.size(), columns);
  std::vector<SvmExample> examples;
  for (size_t i = 0; i < problem.size(); ++i) {
    std::copy_n(problem[i].begin(), columns, points[i].begin());
    examples.push_back({.point = i, .side = problem[i][columns], .cost = problem[i].back()});
  }
  Hyperplane plane = FitLinearSvm(points, examples);
  plane.weights.push_back(plane.bias);
  return plane.weights;
}

auto Near(const std::vector<double>& plane) { return Pointwise(DoubleNear(1e-3), plane); }

double Objective(const Problem& problem, const std::vector<double>& plane) {
  double sum = std::inner_product(plane.begin(), plane.end() - 1, plane.begin(), 0.0) / 2;
  for (const std::vector<double>& example : problem) {
    const double at =
        std::inner_product(plane.begin(), plane.end() - 1, example.begin(), plane.back());
    sum += example.back() * std::max(0.0, 1 - example[plane.size() - 1] * at);
  }
  return sum;
}

TEST(LinearSvm, FindsTheWidestMarginAndLeavesTheBiasFree) {
  EXPECT_THAT(Fit({{9, -1, 100}, {10, -1, 100}, {11, 1, 100}, {14, 1, 100}}), Near({2, -21}));
}

TEST(LinearSvm, GivesUpOnAnExampleThatCostsLittle) {
  // The cheap example pulls with its whole cost, and the other sits on its margin.
  EXPECT_THAT(Fit({{0, -1, 5}, {1, 1, 0.5}}), Near({0.5, -1}));
}

TEST(LinearSvm, IsFlatWhenTheMinorityLiesAmongTheMajority) {
  EXPECT_THAT(Fit({{0, -1, 3}, {0.4, 1, 1}, {1, -1, 3}}), Near({0, -1}));
}

TEST(LinearSvm, IsConstantWhenASideIsEmpty) {
  EXPECT_THAT(Fit({{0, 1, 1}, {1, 1, 1}}), Near({0, 1}));
}

TEST(LinearSvm, SolvesMoreColumnsThanExamples) {
  // The points differ by d = (1, 1, 0, -1, 1), and the weights are 2 d / |d|^2.
  EXPECT_THAT(Fit({{0, 0, 1, 1, 0, -1, 9}, {1, 1, 1, 0, 1, 1, 9}}),
              Near({0.5, 0.5, 0, -0.5, 0.5, -0.5}));
}

TEST(LinearSvm, NoNearbyPlaneIsBetter) {
  Random random(1);
  for (const double cost : {0.05, 1.0, 1e4}) {
    Problem problem;
    for (int i = 0; i < 203; ++i) {
      const double side = i % 3 == 0 ? 1 : -1;
      const double telling = random.Uniform() + side / 4;
      // A repeated and a constant column make the system as singular as it can be.
      problem.push_back({telling, telling, 1, random.Uniform(), side, cost * (1 + i % 4)});
    }
    OnEachVectorTarget([&] {
      const std::vector<double> plane = Fit(problem);
      const double best = Objective(problem, plane);
      for (int trial = 0; trial < 100; ++trial) {
        std::vector<double> nearby = plane;
        for (double& weight : nearby) weight += (random.Uniform() - 0.5) / 100;
        ASSERT_GT(Objective(problem, nearby), best * (1 - 1e-7)) << cost;
      }
    });
  }
}

}  // namespace
}  // namespace faultgrid
