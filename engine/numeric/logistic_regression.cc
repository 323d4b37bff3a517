#include "engine/numeric/logistic_regression.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace faultgrid {

// Newton's method. Far from the optimum a full step can overshoot, so no step moves any point's log
// odds by more than kLongestStep.
std::vector<double> FitLogistic(const Matrix& points, std::span<const Trials> trials,
                                std::span<const Prior> priors) {
  constexpr int kMostSteps = 50;
  constexpr double kLongestStep = 4;
  constexpr double kSettled = 1e-2;
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  const auto width = std::ssize(priors);
  Eigen::VectorXd coefficients(width);
  for (int j = 0; j < width; ++j) coefficients[j] = priors[j].mean;
  if (trials.empty()) return {coefficients.begin(), coefficients.end()};

  const Eigen::Map<const RowMajor> x(points[0].data(), std::ssize(trials), width);
  Eigen::VectorXd log_odds = x * coefficients;
  Eigen::VectorXd residuals(x.rows());
  RowMajor scaled(x.rows(), width);
  for (int steps = 0; steps < kMostSteps; ++steps) {
    for (int i = 0; i < x.rows(); ++i) {
      const double p = Sigmoid(log_odds[i]);
      residuals[i] = trials[i].positive - trials[i].weight * p;
      scaled.row(i) = x.row(i) * std::sqrt(trials[i].weight * p * (1 - p));
    }
    Eigen::VectorXd gradient = x.transpose() * residuals;
    Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(width, width);
    hessian.selfadjointView<Eigen::Lower>().rankUpdate(scaled.transpose());
    for (int j = 0; j < width; ++j) {
      gradient[j] -= priors[j].precision * (coefficients[j] - priors[j].mean);
      hessian(j, j) += priors[j].precision;
    }
    const Eigen::VectorXd step = hessian.llt().solve(gradient);
    const Eigen::VectorXd moves = x * step;
    const double longest = moves.lpNorm<Eigen::Infinity>();
    const double share = longest > kLongestStep ? kLongestStep / longest : 1;
    coefficients += share * step;
    log_odds += share * moves;
    if (longest < kSettled) break;
  }
  return {coefficients.begin(), coefficients.end()};
}

}  // namespace faultgrid
