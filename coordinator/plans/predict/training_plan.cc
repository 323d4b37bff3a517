#include "coordinator/plans/predict/training_plan.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/plans/demands.h"
#include "engine/prediction/name_effects.h"
#include "protocol/algorithms.h"

namespace faultgrid {
namespace {

constexpr double kRankSecondsPerRow = 1e-5;
constexpr double kAssessSecondsPerRow = 3e-6;

std::optional<v1::Assessment> Assess(const v1::ModuleTable& table, v1::Task& task,
                                     PlanContext& context) {
  task.set_algorithm(AssessAlgorithm());
  task.mutable_assess()->set_outcomes(table.outcomes());
  const auto result =
      context.Need(task, table.info().rows() * kAssessSecondsPerRow,
                   "judging the risks of " + table.info().name(),
                   [](const v1::TaskResult& one) { return one.assessment().orders_size() > 0; });
  return result ? std::optional(result->assessment()) : std::nullopt;
}

}  // namespace

std::optional<std::string> TrainingPlan::NeedOutOfFold() const {
  const auto result = NeedCrossValidation(training_.table().info(), method_, folds_, context_,
                                          ReadsNames(method_) ? training_.table().names() : "");
  return result ? std::optional(result->artifact()) : std::nullopt;
}

std::optional<std::string> TrainingPlan::NeedModel() const {
  v1::Task task;
  *task.mutable_train() = TrainTask();
  return NeedArtifact(task, TrainSeconds(), "training on " + training_.table().info().name());
}

std::optional<std::string> TrainingPlan::NeedRanking(const v1::ModuleTable& target,
                                                     v1::RankTask rank) const {
  rank.set_table(target.info().blob());
  rank.set_names(target.names());
  double seconds = target.info().rows() * kRankSecondsPerRow;
  if (!rank.has_model()) {
    *rank.mutable_training() = TrainTask();
    seconds += TrainSeconds();
  }
  v1::Task task;
  *task.mutable_rank() = std::move(rank);
  return NeedArtifact(task, seconds, "ranking " + target.info().name());
}

v1::TrainTask TrainingPlan::TrainTask() const {
  v1::TrainTask task;
  task.set_table(training_.table().info().blob());
  task.set_names(training_.table().names());
  task.set_outcomes(training_.table().outcomes());
  task.set_method(method_.Name());
  if (training_.has_size_column()) task.set_size_column(training_.size_column());
  task.set_seed(folds_.seed());
  return task;
}

double TrainingPlan::TrainSeconds() const {
  return method_.kind->seconds_per_fold(method_.settings, ShapeOf(training_.table().info()));
}

std::optional<std::string> TrainingPlan::NeedArtifact(v1::Task& task, double seconds,
                                                      const std::string& name) const {
  task.set_algorithm(PredictAlgorithm(*method_.kind));
  const auto result = context_.Need(task, seconds, absl::StrCat(name, " with ", method_.Name()));
  return result ? std::optional(result->artifact()) : std::nullopt;
}

std::optional<v1::Assessment> AssessFolds(const v1::ModuleTable& table,
                                          const std::optional<std::string>& out_of_fold,
                                          PlanContext& context) {
  if (!out_of_fold) return std::nullopt;
  v1::Task task;
  task.mutable_assess()->set_out_of_fold(*out_of_fold);
  return Assess(table, task, context);
}

std::optional<v1::Assessment> AssessRanking(const v1::ModuleTable& table,
                                            const std::optional<std::string>& ranking,
                                            PlanContext& context) {
  if (!ranking) return std::nullopt;
  v1::Task task;
  task.mutable_assess()->set_ranking(*ranking);
  return Assess(table, task, context);
}

absl::Status CheckModuleTable(const v1::ModuleTable& table, const PlanContext& context) {
  RETURN_IF_ERROR(context.RequireBlob(table.info().blob()));
  RETURN_IF_ERROR(context.RequireBlob(table.names()));
  return table.outcomes().empty() ? absl::OkStatus() : context.RequireBlob(table.outcomes());
}

absl::Status CheckTraining(const v1::Training& training, const PlanContext& context) {
  RETURN_IF_ERROR(CheckLearnable(training.table().info(), context));
  RETURN_IF_ERROR(context.RequireBlob(training.table().names()));
  return context.RequireBlob(training.table().outcomes());
}

}  // namespace faultgrid
