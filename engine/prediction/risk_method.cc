#include "engine/prediction/risk_method.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace faultgrid {

std::string RiskMethod::Name() const { return learner ? learner->Name() : "auto"; }

std::string RiskMethod::Version() const {
  return absl::StrCat(kPredictionVersion, learner ? "/" + learner->kind->version : "");
}

double RiskMethod::SecondsPerFold(const TableShape& shape) const {
  const LearnerChoice choice = learner.value_or(*ParseLearner("rf"));
  return choice.kind->seconds_per_fold(choice.settings, shape);
}

absl::StatusOr<RiskMethod> ParseRiskMethod(absl::string_view text) {
  if (absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(text), "auto")) return RiskMethod{};
  absl::StatusOr<LearnerChoice> learner = ParseLearner(text);
  if (!learner.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(learner.status().message(), "; or use auto"));
  }
  return RiskMethod{.learner = *std::move(learner)};
}

absl::StatusOr<std::vector<Risks>> RisksOfSplits(const RiskMethod& method, const Dataset& data,
                                                 std::optional<size_t>,
                                                 std::span<const Split> splits) {
  ASSIGN_OR_RETURN(
      const auto predictions,
      method.learner.value_or(*ParseLearner("rf")).Make()->PredictSplits(data, splits));
  std::vector<Risks> folds(splits.size());
  for (size_t fold = 0; fold < splits.size(); ++fold) {
    for (size_t i = 0; i < predictions[fold].rows(); ++i) {
      folds[fold].values.push_back(predictions[fold][i][kDefective]);
    }
  }
  return folds;
}

}  // namespace faultgrid
