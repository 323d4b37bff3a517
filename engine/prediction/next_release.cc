#include "engine/prediction/next_release.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "engine/learners/blend/normal_scores.h"
#include "engine/numeric/logistic_regression.h"
#include "engine/prediction/module_names.h"

namespace faultgrid {
namespace {

// Per module, how much more of its package's kept modules changed than of all kept modules.
std::vector<double> PackageChanges(const LaterRelease& later) {
  // A package is taken to have so many ordinary modules besides its own.
  constexpr double kSmoothing = 3;
  Trials all{};
  absl::flat_hash_map<absl::string_view, Trials> packages;
  for (size_t row = 0; row < later.modules.size(); ++row) {
    if (!later.history[row].earlier_row) continue;
    for (Trials* group : {&all, &packages[SplitName(later.modules[row]).package]}) {
      group->positive += later.history[row].changed_share > 0;
      group->weight += 1;
    }
  }
  const double usual = all.positive / all.weight;
  std::vector<double> changes;
  changes.reserve(later.modules.size());
  for (const std::string& module : later.modules) {
    const Trials own = packages[SplitName(module).package];
    changes.push_back((own.positive - usual * own.weight) / (own.weight + kSmoothing));
  }
  return changes;
}

// In lines; 0 if unknown.
double SizeChange(const EarlierRelease& earlier, const LaterRelease& later, Row row) {
  const std::optional<Row> before = later.history[row].earlier_row;
  if (!before || !later.size_column) return 0;
  const double change = std::abs(later.columns[*later.size_column].values[row] -
                                 earlier.columns[*later.size_column].values[*before]);
  return std::isfinite(change) ? change : 0;
}

// Adds a release's labelled rows so that both classes weigh the same and lie around the origin,
// which spares each release an intercept of its own.
void AddBalanced(const LabelledRelease& release, Matrix& points, std::vector<Trials>& trials) {
  constexpr double kWeightOfClass = 50;
  std::array<std::vector<Row>, 2> classes;
  for (Row row = 0; row < release.defects.size(); ++row) {
    if (!IsMissing(release.defects[row])) classes[release.defects[row] > 0].push_back(row);
  }
  if (classes[kClean].empty() || classes[kDefective].empty()) return;

  SignalWeights centre{};
  for (const std::vector<Row>& rows : classes) {
    for (const Row row : rows) {
      for (size_t j = 0; j < centre.size(); ++j) {
        centre[j] += release.signals[row][j] / (2.0 * rows.size());
      }
    }
  }
  for (const int label : {kClean, kDefective}) {
    const double weight = kWeightOfClass / classes[label].size();
    for (const Row row : classes[label]) {
      std::ranges::transform(release.signals[row], centre, points[trials.size()].begin(),
                             std::minus());
      trials.push_back({label == kDefective ? weight : 0, weight});
    }
  }
}

}  // namespace

Matrix ReleaseSignals(const EarlierRelease& earlier, const NameEffects& names,
                      const LaterRelease& later) {
  const NormalScores scores(earlier.columns, FirstRows(earlier.modules.size()));
  const Codes codes = scores.Apply(later.columns, FirstRows(later.modules.size()));
  const std::vector<double> package_changes = PackageChanges(later);
  Matrix signals(later.modules.size(), kSignalNames.size());
  for (Row row = 0; row < signals.rows(); ++row) {
    double size = 0;
    double mean_metric = 0;
    for (size_t j = 0; j < codes.width(); ++j) {
      if (later.columns[scores.ColumnOf(j)].nominal()) continue;
      if (scores.ColumnOf(j) == later.size_column) size = ScoreOfCode(codes[row][j]);
      mean_metric += ScoreOfCode(codes[row][j]) / later.columns.size();
    }
    const ModuleHistory& history = later.history[row];
    const SignalWeights values = {LogOdds(later.risks[row]),
                                  names.LogOddsOf(later.modules[row]),
                                  size,
                                  mean_metric,
                                  std::log1p(history.earlier_defects),
                                  history.earlier_row ? 0.0 : 1.0,
                                  history.changed_share,
                                  std::log1p(SizeChange(earlier, later, row)),
                                  package_changes[row]};
    std::ranges::copy(values, signals[row].begin());
  }
  return signals;
}

std::vector<double> WeighSignals(const Matrix& signals, const SignalWeights& weights,
                                 double mean_risk) {
  Matrix points(signals.rows(), 2);
  for (size_t row = 0; row < signals.rows(); ++row) {
    points[row][0] = std::inner_product(weights.begin(), weights.end(), signals[row].begin(), 0.0);
    points[row][1] = 1;
  }
  // With the slope held at 1, the fitted intercept is the one that gives the mean.
  constexpr Prior kFixedSlopeFreeShift[] = {{.mean = 1, .precision = 1e15}, {.precision = 1e-6}};
  const double shift = FitLogistic(points, std::vector(points.rows(), Trials{mean_risk, 1}),
                                   kFixedSlopeFreeShift)[1];
  std::vector<double> risks(signals.rows());
  for (size_t row = 0; row < risks.size(); ++row) risks[row] = Sigmoid(points[row][0] + shift);
  return risks;
}

SignalWeights FitSignalWeights(std::span<const LabelledRelease> releases) {
  size_t rows = 0;
  for (const LabelledRelease& release : releases) rows += release.defects.size();
  Matrix points(rows, kSignalNames.size());
  std::vector<Trials> trials;
  for (const LabelledRelease& release : releases) AddBalanced(release, points, trials);

  std::vector<Prior> priors(kSignalNames.size(), {.precision = 5});
  // The public releases would all but drop the model for the mean of their metrics. Other tables
  // have metrics that matter unequally, and only the model knows which, so it is held more firmly.
  priors[0] = {.mean = 1, .precision = 100};
  priors[1].mean = 1;
  SignalWeights weights;
  std::ranges::copy(FitLogistic(points, trials, priors), weights.begin());
  return weights;
}

}  // namespace faultgrid
