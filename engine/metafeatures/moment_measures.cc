#include "engine/metafeatures/moment_measures.h"

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"

namespace faultgrid {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Spectrum = Eigen::SelfAdjointEigenSolver<MatrixXd>;

// A smaller variance, of values in [0, 1], is rounding noise.
constexpr double kLeastVariance = 1e-20;

Eigen::Map<const VectorXd> CoordinatesOf(const Points& points, uint32_t point) {
  return {points.coordinates[point].data(), static_cast<Index>(points.dimensions())};
}

struct Moments {
  double rows = 0;
  VectorXd mean;
  // The sums of products of deviations from the mean. Exactly 0 for a constant attribute.
  MatrixXd scatter;

  // The sample covariance, or 0 for a single row.
  MatrixXd Covariance() const { return scatter / std::max(rows - 1, 1.0); }
};

using ClassMoments = std::array<Moments, 2>;

Moments MomentsOfClass(const Points& points, int label) {
  const std::vector<uint32_t>& members = points.of_class[label];
  const auto dimensions = static_cast<Index>(points.dimensions());
  const auto rows = static_cast<double>(points.class_rows[label]);
  VectorXd mean = VectorXd::Zero(dimensions);
  for (const uint32_t i : members) mean += points.all[i].count * CoordinatesOf(points, i);
  mean /= rows;

  MatrixXd deviations(dimensions, members.size());
  for (Index column = 0; const uint32_t i : members) {
    deviations.col(column++) = std::sqrt(points.all[i].count) * (CoordinatesOf(points, i) - mean);
  }
  MatrixXd scatter = deviations * deviations.transpose();
  for (Index j = 0; j < dimensions; ++j) {
    if (scatter(j, j) >= kLeastVariance * rows) continue;
    scatter.row(j).setZero();
    scatter.col(j).setZero();
  }
  return {rows, mean, scatter};
}

Moments Combined(const Moments& a, const Moments& b) {
  const double rows = a.rows + b.rows;
  const VectorXd gap = b.mean - a.mean;
  return {rows, a.mean + gap * (b.rows / rows),
          a.scatter + b.scatter + gap * gap.transpose() * (a.rows * b.rows / rows)};
}

std::vector<Index> VaryingAttributes(const Moments& table) {
  std::vector<Index> varying;
  for (Index j = 0; j < table.mean.size(); ++j) {
    if (table.scatter(j, j) >= kLeastVariance * table.rows) varying.push_back(j);
  }
  return varying;
}

// The mean skewness and the mean excess kurtosis.
std::array<Measured, 2> Shape(const Points& points, const Moments& table) {
  const std::vector<Index> varying = VaryingAttributes(table);
  if (varying.empty()) {
    const Measured undefined{0, "no attribute varies; used 0"};
    return {undefined, undefined};
  }
  ArrayXd third = ArrayXd::Zero(table.mean.size());
  ArrayXd fourth = third;
  for (uint32_t i = 0; i < points.all.size(); ++i) {
    const double share = points.all[i].count / table.rows;
    const ArrayXd deviation = CoordinatesOf(points, i) - table.mean;
    third += share * deviation.cube();
    fourth += share * deviation.square().square();
  }
  double skewness = 0;
  double kurtosis = 0;
  for (const Index j : varying) {
    const double variance = table.scatter(j, j) / table.rows;
    skewness += third[j] / std::pow(variance, 1.5);
    kurtosis += fourth[j] / (variance * variance) - 3;
  }
  return {Measured{skewness / varying.size()}, Measured{kurtosis / varying.size()}};
}

Measured MultipleCorrelation(const Moments& table) {
  const std::vector<Index> varying = VaryingAttributes(table);
  if (varying.size() < 2) return {0, "fewer than two attributes vary; used 0"};
  const MatrixXd scatter = table.scatter(varying, varying);
  const VectorXd scale = scatter.diagonal().array().rsqrt();
  const Spectrum spectrum(MatrixXd(scale.asDiagonal() * scatter * scale.asDiagonal()));

  // With a floor under the eigenvalues, collinear attributes come out at 1 and spoil no others.
  constexpr double kFloor = 1e-14;
  const ArrayXd weights = spectrum.eigenvalues().array().max(kFloor).inverse();
  double sum = 0;
  for (const auto& loadings : spectrum.eigenvectors().rowwise()) {
    const double inverse_diagonal = (loadings.transpose().array().square() * weights).sum();
    sum += std::sqrt(std::max(0.0, 1 - 1 / inverse_diagonal));
  }
  return {sum / varying.size()};
}

// Regresses attribute j out of the later ones, and returns the variance that was left in it. These
// variances multiply to the determinant.
double Eliminate(Index j, MatrixXd& covariance) {
  const Index later = covariance.rows() - j - 1;
  const VectorXd shared = covariance.col(j).tail(later);
  covariance.bottomRightCorner(later, later) -= shared * (shared.transpose() / covariance(j, j));
  return covariance(j, j);
}

// Box's M, over the attributes that are not, within either class, a function of earlier ones.
Measured SdRatio(const Points& points, const ClassMoments& classes) {
  constexpr double kLeastUnexplainedShare = 1e-7;
  const double freedom = points.rows() - 2;
  std::array left = {classes[kClean].Covariance(), classes[kDefective].Covariance()};
  const std::array<VectorXd, 2> variances = {left[kClean].diagonal(), left[kDefective].diagonal()};
  MatrixXd pooled =
      (classes[kClean].scatter + classes[kDefective].scatter) / std::max(freedom, 1.0);
  const size_t largest_rank =
      std::min(points.of_class[kClean].size(), points.of_class[kDefective].size()) - 1;

  size_t used = 0;
  double log_ratios = 0;
  for (Index j = 0; j < pooled.rows() && used < largest_rank; ++j) {
    const auto is_new_in = [&](int label) {
      return left[label](j, j) > kLeastUnexplainedShare * variances[label][j];
    };
    if (!is_new_in(kClean) || !is_new_in(kDefective)) continue;
    ++used;
    const double pooled_variance = Eliminate(j, pooled);
    for (const int label : {kClean, kDefective}) {
      log_ratios +=
          (classes[label].rows - 1) * std::log(pooled_variance / Eliminate(j, left[label]));
    }
  }
  if (used == 0) return {1, "no attribute varies within both classes; used 1"};

  const auto p = static_cast<double>(used);
  const double smallness =
      1 / (classes[kClean].rows - 1) + 1 / (classes[kDefective].rows - 1) - 1 / freedom;
  const double correction = 1 - (2 * p * p + 3 * p - 1) / (6 * (p + 1)) * smallness;
  Measured ratio{std::exp(correction * log_ratios / (p * freedom))};
  if (used < points.dimensions()) {
    ratio.note = absl::StrCat("a class's covariance is singular; used ", used, " of ",
                              points.dimensions(), " attributes");
  }
  return ratio;
}

Measured FisherRatio(const ClassMoments& classes) {
  const auto& [a, b] = classes;
  const ArrayXd between = (a.mean - b.mean).array().square();
  const ArrayXd within = a.scatter.diagonal() / a.rows + b.scatter.diagonal() / b.rows;
  if ((within == 0).all()) return {0, "no attribute varies within a class; used 0"};
  Measured largest;
  for (Index j = 0; j < within.size(); ++j) {
    if (within[j] > 0) {
      largest.value = std::max(largest.value, between[j] / within[j]);
    } else if (between[j] >= kLeastVariance) {
      largest.note = "an attribute separates the classes without spread; used the others";
    }
  }
  return largest;
}

Measured DirectionalFisherRatio(const ClassMoments& classes) {
  constexpr double kLeastEigenvalueShare = 1e-12;
  constexpr double kLeastGap = 1e-4;
  const auto& [a, b] = classes;
  const Spectrum within(
      MatrixXd((a.rows * a.Covariance() + b.rows * b.Covariance()) / (a.rows + b.rows)));
  const double least_variance = kLeastEigenvalueShare * within.eigenvalues().maxCoeff();
  const VectorXd difference = a.mean - b.mean;

  Measured ratio;
  for (Index direction = 0; direction < difference.size(); ++direction) {
    const double gap = within.eigenvectors().col(direction).dot(difference);
    const double variance = within.eigenvalues()[direction];
    if (variance > least_variance) {
      ratio.value += gap * gap / variance;
    } else if (std::abs(gap) > kLeastGap) {
      ratio.note = "a direction separates the classes without spread; used the others";
    }
  }
  if (std::min(a.rows, b.rows) == 1)
    ratio.note = "a class has one row, so no covariance; used 0 for it";
  return ratio;
}

}  // namespace

MomentMeasures MeasureMoments(const Points& points) {
  const ClassMoments classes = {MomentsOfClass(points, kClean), MomentsOfClass(points, kDefective)};
  const Moments table = Combined(classes[kClean], classes[kDefective]);
  const auto [skewness, kurtosis] = Shape(points, table);
  return {.skewness = skewness,
          .kurtosis = kurtosis,
          .multiple_correlation = MultipleCorrelation(table),
          .sd_ratio = SdRatio(points, classes),
          .f1 = FisherRatio(classes),
          .f1v = DirectionalFisherRatio(classes)};
}

}  // namespace faultgrid
