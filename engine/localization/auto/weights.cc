#include "engine/localization/auto/weights.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace faultgrid {
namespace {

constexpr size_t kMaxFaultyRows = 8;
constexpr size_t kCleanDraws = 40;
// The prior's precision, where a case weighs about 1.
constexpr double kShrinkage = 2;
constexpr int kMaxSteps = 30;

// Draws the clean locations at even steps, the more suspect ones more often.
LocatorLesson SampleRows(const Suspects& suspects, const BitSet& faulty) {
  LocatorLesson lesson;
  std::vector<double> odds;
  for (size_t i = 0; i < suspects.locations.size(); ++i) {
    const bool is_faulty = faulty.Has(suspects.locations[i]);
    odds.push_back(is_faulty ? 0 : std::exp(0.7 * suspects.signals[i][kRankByBoth]));
    if (is_faulty && lesson.rows.size() < kMaxFaultyRows)
      lesson.rows.push_back(suspects.signals[i]);
  }
  lesson.faulty_rows = lesson.rows.size();
  lesson.log_counts.resize(lesson.rows.size());
  const double step = std::reduce(odds.begin(), odds.end()) / kCleanDraws;
  double reached = 0.5;
  for (size_t i = 0; step > 0 && i < odds.size(); ++i) {
    const double draws = std::floor(reached + odds[i] / step) - std::floor(reached);
    reached += odds[i] / step;
    if (draws == 0) continue;
    lesson.rows.push_back(suspects.signals[i]);
    lesson.log_counts.push_back(std::log(draws * step / odds[i]));
  }
  return lesson;
}

struct Loss {
  double value = 0;
  Eigen::VectorXd slope;
  // Fisher's information, which is never indefinite. Only the lower half is set.
  Eigen::MatrixXd curvature;
};

Loss LossAt(const Eigen::VectorXd& weights, const std::vector<LocatorLesson>& lessons) {
  Loss loss{.value = kShrinkage * weights.squaredNorm() / 2,
            .slope = kShrinkage * weights,
            .curvature = kShrinkage * Eigen::MatrixXd::Identity(kSignalCount, kSignalCount)};
  for (const LocatorLesson& lesson : lessons) {
    const auto count = static_cast<Eigen::Index>(lesson.rows.size());
    const Eigen::MatrixXd rows =
        Eigen::MatrixXf::Map(lesson.rows.front().data(), kSignalCount, count).cast<double>();
    Eigen::VectorXd chances = rows.transpose() * weights +
                              Eigen::VectorXf::Map(lesson.log_counts.data(), count).cast<double>();
    chances = (chances.array() - chances.maxCoeff()).max(-500).exp();
    chances /= chances.sum();
    const Eigen::VectorXd mean = rows * chances;
    // Reaching any of a fault's locations finds it.
    const Eigen::VectorXd faulty = chances.head(lesson.faulty_rows);
    loss.value -= lesson.weight * std::log(faulty.sum());
    loss.slope += lesson.weight * (mean - rows.leftCols(faulty.size()) * faulty / faulty.sum());
    const Eigen::MatrixXd spread = (rows.colwise() - mean) * chances.cwiseSqrt().asDiagonal();
    loss.curvature.selfadjointView<Eigen::Lower>().rankUpdate(spread, lesson.weight);
  }
  return loss;
}

// To be subtracted. It leaves alone the weights that are 0 and would go lower.
Eigen::VectorXd NewtonStep(const Eigen::VectorXd& weights, Loss loss) {
  for (Eigen::Index i = 0; i < weights.size(); ++i) {
    if (weights[i] > 1e-3 || loss.slope[i] < 0) continue;
    loss.curvature.row(i).setZero();
    loss.curvature.col(i).setZero();
    loss.curvature(i, i) = 1;
  }
  return loss.curvature.llt().solve(loss.slope);
}

}  // namespace

double Weigh(const LocatorSignals& signals, const LocatorWeights& weights) {
  return std::transform_reduce(signals.begin(), signals.end(), weights.begin(), 0.0);
}

std::vector<LocatorLesson> DrawLessons(const Spectrum& spectrum,
                                       const std::vector<KnownFault>& faults) {
  const std::vector<Symptom> symptoms = ReadSymptoms(spectrum);
  const std::vector<Witness> witnesses = ChooseWitnesses(spectrum, symptoms, {});
  const CodeMap code(spectrum);
  std::vector<LocatorLesson> lessons;
  for (const Witness& witness : witnesses) {
    BitSet faulty(spectrum.locations().size());
    double weight = 0;
    for (const KnownFault& fault : faults) {
      const auto shows = [&](const Witness& one) { return Holds(fault.triggers, one.failure); };
      if (!shows(witness)) continue;
      for (const uint32_t location : fault.locations) faulty.Add(location);
      weight += 1.0 / std::ranges::count_if(witnesses, shows) / faults.size();
    }
    LocatorLesson lesson =
        SampleRows(GatherSignals(spectrum, code, witness, symptoms[witness.failure]), faulty);
    lesson.weight = weight;
    if (lesson.faulty_rows > 0) lessons.push_back(std::move(lesson));
  }
  return lessons;
}

double WeightOfCase(size_t cases_of_its_program) {
  constexpr double kUsualCases = 25;
  return std::sqrt(kUsualCases / cases_of_its_program);
}

LocatorWeights FitWeights(const std::vector<LocatorLesson>& lessons) {
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(kSignalCount);
  Loss loss = LossAt(weights, lessons);
  double stride = 1;
  for (int i = 0; i < kMaxSteps; ++i) {
    const Eigen::VectorXd step = (stride * NewtonStep(weights, loss)).cwiseMin(weights);
    if (step.norm() < 1e-3) break;
    Loss next = LossAt(weights - step, lessons);
    if (next.value < loss.value) {
      weights -= step;
      loss = std::move(next);
      stride = 1;
    } else {
      stride /= 2;
    }
  }
  LocatorWeights fitted;
  std::copy_n(weights.data(), fitted.size(), fitted.begin());
  return fitted;
}

}  // namespace faultgrid
