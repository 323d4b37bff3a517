#include "engine/localization/rbf_network.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace faultgrid {
namespace {

// Wong's beta: how far a new centre must be from all others.
constexpr double kCentreDistance = 0.1;
// Makes the normal equations regular, and is too small to move a well-posed fit.
constexpr double kRidge = 1e-9;

double Distance(double cosine) { return std::sqrt(std::max(0.0, 1 - cosine)); }

std::vector<size_t> ChooseCentres(const Matrix& cosines) {
  std::vector<size_t> centres;
  for (size_t sample = 0; sample < cosines.rows(); ++sample) {
    const auto is_near = [&](size_t centre) {
      return Distance(cosines[sample][centre]) < kCentreDistance;
    };
    if (std::ranges::none_of(centres, is_near)) centres.push_back(sample);
  }
  return centres;
}

// The mean distance from a centre to its nearest. A lone centre gets that of unrelated inputs, 1.
double Width(const Matrix& cosines, const std::vector<size_t>& centres) {
  if (centres.size() == 1) return 1;
  double sum = 0;
  for (const size_t centre : centres) {
    double nearest = -1;
    for (const size_t other : centres) {
      if (other != centre) nearest = std::max(nearest, cosines[centre][other]);
    }
    sum += Distance(nearest);
  }
  return sum / centres.size();
}

}  // namespace

struct RbfNetwork::LeastSquares {
  // Centres by samples, each times the root of its sample's weight.
  Eigen::MatrixXd activations;
  Eigen::LLT<Eigen::MatrixXd> normal_equations;
};

RbfNetwork::RbfNetwork(const std::vector<NetworkSample>& samples, const Matrix& cosines)
    : samples_(samples),
      centres_(ChooseCentres(cosines)),
      sharpness_(0.5 / std::pow(Width(cosines, centres_), 2)),
      least_squares_(std::make_unique<LeastSquares>()) {
  Eigen::MatrixXd& activations = least_squares_->activations;
  activations.resize(centres_.size(), samples.size());
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    for (size_t i = 0; i < centres_.size(); ++i) {
      activations(i, sample) = std::sqrt(samples[sample].weight) *
                               std::exp(sharpness_ * (cosines[sample][centres_[i]] - 1));
    }
  }
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(centres_.size(), centres_.size());
  normal.selfadjointView<Eigen::Lower>().rankUpdate(activations);
  normal.diagonal() *= 1 + kRidge;
  least_squares_->normal_equations.compute(normal);
}

RbfNetwork::~RbfNetwork() = default;

std::vector<double> RbfNetwork::ScoreLocations(std::span<const double> targets, double strength,
                                               size_t locations) const {
  Eigen::VectorXd weighted(samples_.size());
  for (size_t i = 0; i < samples_.size(); ++i) {
    weighted[i] = std::sqrt(samples_[i].weight) * targets[i];
  }
  const Eigen::VectorXd weights =
      least_squares_->normal_equations.solve(least_squares_->activations * weighted);

  // A centre's cosine to a virtual test is 1 / length if it runs the location, and otherwise 0.
  std::vector<double> scores(locations);
  for (size_t i = 0; i < centres_.size(); ++i) {
    const NetworkSample& centre = samples_[centres_[i]];
    const double gain = weights[i] * std::expm1(sharpness_ * strength / centre.length);
    centre.locations.ForEach([&](uint32_t location) { scores[location] += gain; });
  }
  return scores;
}

}  // namespace faultgrid
