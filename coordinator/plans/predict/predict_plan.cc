#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/plans/demands.h"
#include "coordinator/plans/predict/plans.h"
#include "coordinator/plans/predict/training_plan.h"

namespace faultgrid {
namespace {

const v1::Training& TrainingOf(const v1::PredictSpec& spec) {
  return spec.has_saved() ? spec.saved().training() : spec.training();
}

absl::Status CheckSpec(const v1::PredictSpec& spec, const PlanContext& context) {
  if (spec.per_line() && !TrainingOf(spec).has_size_column()) {
    return absl::InvalidArgumentError(
        "ranking by risk per line needs a size column; name one with --size when you train");
  }
  if (spec.has_target()) RETURN_IF_ERROR(CheckModuleTable(spec.target(), context));
  if (spec.has_saved()) {
    if (!spec.has_target())
      return absl::InvalidArgumentError("a saved model needs a table to rank");
    return context.RequireBlob(spec.saved().model());
  }
  RETURN_IF_ERROR(CheckFolds(spec.training().folds()));
  return CheckTraining(spec.training(), context);
}

}  // namespace

absl::Status PlanPredict(const v1::PredictSpec& spec, PlanContext& context) {
  RETURN_IF_ERROR(CheckSpec(spec, context));
  const v1::Training& training = TrainingOf(spec);
  ASSIGN_OR_RETURN(const LearnerChoice method, ParseLearner(training.method()));
  const TrainingPlan plan(training, method, training.folds(), context);
  const v1::ModuleTable& target = spec.has_target() ? spec.target() : training.table();
  context.SetTitle(absl::StrCat("risks of ", target.info().name(), " by ", method.Name()));

  v1::PredictAnswer& answer = *context.answer().mutable_predict();
  if (spec.has_target()) *answer.mutable_target() = target;
  answer.set_per_line(spec.per_line());
  v1::ModelCard& card = *answer.mutable_model();
  v1::RankTask rank;
  rank.set_per_line(spec.per_line());

  if (spec.has_saved()) {
    card = spec.saved();
  } else {
    *card.mutable_training() = training;
    if (spec.keep_model()) card.set_model(plan.NeedModel().value_or(""));
    const std::optional<std::string> out_of_fold = plan.NeedOutOfFold();
    if (auto quality = AssessFolds(training.table(), out_of_fold, context)) {
      *card.mutable_quality() = *std::move(quality);
    }
    if (!spec.has_target()) rank.set_out_of_fold(out_of_fold.value_or(""));
  }
  const bool lacks_model = spec.keep_model() && card.model().empty();
  const bool lacks_folds = !spec.has_target() && rank.out_of_fold().empty();
  if (lacks_model || lacks_folds) return absl::OkStatus();

  if (!card.model().empty()) rank.set_model(card.model());
  const std::optional<std::string> ranking = plan.NeedRanking(target, std::move(rank));
  answer.set_ranking(ranking.value_or(""));
  if (spec.target().outcomes().empty()) return absl::OkStatus();
  if (auto reached = AssessRanking(target, ranking, context)) {
    *answer.mutable_reached() = *std::move(reached);
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
