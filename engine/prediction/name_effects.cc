#include "engine/prediction/name_effects.h"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "base/status_macros.h"
#include "engine/numeric/logistic_regression.h"
#include "engine/prediction/module_names.h"

namespace faultgrid {
namespace {

// How firmly each effect is held to zero.
constexpr double kPackagePrecision = 1;
constexpr double kWordPrecision = 2;
// A model errs less on its training rows than on others, so what it leaves there is too little.
constexpr double kAmplification = 1.5;
constexpr double kWorthMentioning = 0.5;

}  // namespace

// One Newton step of a ridge logistic regression from the model's risks, as least squares: an
// equation for each row, and one for each trait that pulls it to zero.
absl::StatusOr<NameEffects> NameEffects::Learn(const Model& model, const Dataset& data,
                                               std::span<const Row> rows,
                                               std::span<const std::string> modules) {
  if (modules.size() != data.rows()) {
    return absl::InvalidArgumentError("the names do not fit the table");
  }
  ASSIGN_OR_RETURN(const Probabilities risks, model.Predict(data.columns(), rows));
  NameEffects learned;
  std::vector<Effect>& effects = learned.effects_;
  absl::flat_hash_map<std::string, int> numbers;
  std::vector<Eigen::Triplet<double>> cells;
  std::vector<double> residuals;
  for (size_t i = 0; i < rows.size(); ++i) {
    const double risk = Sigmoid(LogOdds(risks[i][kDefective]));
    const double deviation = std::sqrt(risk * (1 - risk));
    residuals.push_back(((data.labels()[rows[i]] == kDefective) - risk) / deviation);
    for (std::string& trait : TraitsOfName(modules[rows[i]])) {
      const auto [entry, is_new] = numbers.try_emplace(trait, effects.size());
      if (is_new) effects.push_back({std::move(trait)});
      cells.emplace_back(i, entry->second, deviation);
    }
  }
  if (effects.empty()) return learned;
  for (size_t j = 0; j < effects.size(); ++j) {
    const bool is_package = absl::ascii_ispunct(effects[j].trait.back());
    cells.emplace_back(residuals.size(), j,
                       std::sqrt(is_package ? kPackagePrecision : kWordPrecision));
    residuals.push_back(0);
  }

  Eigen::SparseMatrix<double> equations(std::ssize(residuals), std::ssize(effects));
  equations.setFromTriplets(cells.begin(), cells.end());
  Eigen::LeastSquaresConjugateGradient<Eigen::SparseMatrix<double>> solver(equations);
  solver.setTolerance(1e-3).setMaxIterations(100);
  const Eigen::VectorXd solution =
      solver.solve(Eigen::VectorXd::Map(residuals.data(), std::ssize(residuals)));
  for (size_t j = 0; j < effects.size(); ++j) effects[j].log_odds = kAmplification * solution[j];
  std::ranges::sort(effects, {}, &Effect::trait);
  return learned;
}

double NameEffects::EffectOf(const std::string& trait) const {
  const auto effect = std::ranges::lower_bound(effects_, trait, {}, &Effect::trait);
  return effect != effects_.end() && effect->trait == trait ? effect->log_odds : 0;
}

double NameEffects::LogOddsOf(absl::string_view module) const {
  double log_odds = 0;
  for (const std::string& trait : TraitsOfName(module)) log_odds += EffectOf(trait);
  return log_odds;
}

double NameEffects::Adjust(double risk, absl::string_view module) const {
  const double log_odds = LogOddsOf(module);
  return log_odds == 0 ? risk : Sigmoid(LogOdds(risk) + log_odds);
}

std::string NameEffects::RiskiestTrait(absl::string_view module) const {
  if (LogOddsOf(module) < kWorthMentioning) return "";
  return std::ranges::max(TraitsOfName(module), {},
                          [&](const std::string& trait) { return EffectOf(trait); });
}

bool NameEffects::IsWhole() const {
  return std::ranges::is_sorted(effects_, {}, &Effect::trait) &&
         std::ranges::all_of(effects_,
                             [](const Effect& effect) { return std::abs(effect.log_odds) < 1e6; });
}

absl::StatusOr<OutOfFold> CrossValidateWithNames(const Dataset& data,
                                                 std::span<const std::string> modules,
                                                 const Learner& learner, const FoldOptions& options,
                                                 int first, int last) {
  ASSIGN_OR_RETURN(const std::vector<Split> splits, MakeSplits(data, options, first, last));
  OutOfFold predicted(data.rows());
  for (const Split& split : splits) {
    ASSIGN_OR_RETURN(const auto model, learner.Train(data, split.train, split.seed));
    ASSIGN_OR_RETURN(const auto effects, NameEffects::Learn(*model, data, split.train, modules));
    ASSIGN_OR_RETURN(const Probabilities risks, model->Predict(data.columns(), split.test));
    const double threshold = learner.Threshold(data, split.train);
    for (size_t i = 0; const Row row : split.test) {
      predicted.Set(row, effects.Adjust(risks[i++][kDefective], modules[row]), threshold);
    }
  }
  return predicted;
}

}  // namespace faultgrid
