#include "coordinator/plans/demands.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "protocol/algorithms.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

// A cross-validation that would take longer is split by fold.
constexpr double kTaskSeconds = 1;

}  // namespace

absl::Status CheckFolds(const v1::Folds& folds) {
  if (folds.count() >= 2 && folds.count() <= kMaxFolds && v1::FoldRule_IsValid(folds.rule())) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("a job needs a known fold rule and 2 to ", kMaxFolds, " folds"));
}

absl::Status CheckLearnable(const v1::TableInfo& table, const PlanContext& context) {
  RETURN_IF_ERROR(context.RequireBlob(table.blob()));
  if (table.distinct_rows() >= 2 && table.rows() >= 2) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(table.name(), ": all rows have the same metrics, so there is nothing to learn; ",
                   "add columns in which the modules differ"));
}

TableShape ShapeOf(const v1::TableInfo& table) {
  return {.rows = table.rows(), .distinct_rows = table.distinct_rows(), .columns = table.columns()};
}

uint32_t FoldsPerTask(const v1::TableInfo& table, const LearnerChoice& learner, uint32_t folds) {
  const double fitting =
      kTaskSeconds / learner.kind->seconds_per_fold(learner.settings, ShapeOf(table));
  const double most = std::max<double>(std::floor(fitting), learner.kind->folds_together);
  const double tasks = std::max(1.0, std::ceil(folds / most));
  return static_cast<uint32_t>(std::ceil(folds / tasks));
}

std::optional<v1::TaskResult> NeedCrossValidation(const v1::TableInfo& table,
                                                  const LearnerChoice& learner,
                                                  const v1::Folds& folds, PlanContext& context,
                                                  const std::string& names) {
  const std::string name = absl::StrCat(learner.Name(), " on ", table.name());
  const double fold_seconds = learner.kind->seconds_per_fold(learner.settings, ShapeOf(table));
  const auto predict = [&](uint32_t first, uint32_t last, const std::string& task_name) {
    v1::Task task;
    task.set_algorithm(names.empty() ? CrossValidateAlgorithm(*learner.kind)
                                     : PredictAlgorithm(*learner.kind));
    v1::CrossValidateTask& part = *task.mutable_cross_validate();
    part.set_table(table.blob());
    part.set_names(names);
    part.set_learner(learner.Name());
    *part.mutable_folds() = folds;
    part.set_first_fold(first);
    part.set_last_fold(last);
    return context.Need(task, fold_seconds * (last - first), task_name);
  };
  const uint32_t step = FoldsPerTask(table, learner, folds.count());
  if (step == folds.count()) return predict(0, folds.count(), name);

  v1::Task pooling;
  pooling.set_algorithm(PoolFoldsAlgorithm());
  pooling.mutable_pool_folds()->set_table(table.blob());
  double cpu_seconds = 0;
  bool complete = true;
  for (uint32_t first = 0; first < folds.count(); first += step) {
    const auto part = predict(first, std::min(first + step, folds.count()),
                              absl::StrCat(name, ", from fold ", first + 1, ","));
    complete &= part.has_value();
    if (!part) continue;
    pooling.mutable_pool_folds()->add_parts(part->artifact());
    cpu_seconds += part->cpu_seconds();
  }
  if (!complete) return std::nullopt;
  std::optional<v1::TaskResult> pooled = context.Need(pooling, table.rows() * 2e-7, name);
  if (pooled) pooled->set_cpu_seconds(pooled->cpu_seconds() + cpu_seconds);
  return pooled;
}

std::optional<v1::Cell> NeedCell(const v1::TableInfo& table, const LearnerChoice& learner,
                                 const v1::Folds& first_folds, uint32_t repeats,
                                 PlanContext& context) {
  v1::Cell cell;
  cell.set_learner(learner.Name());
  v1::Measures& mean = *cell.mutable_scores();
  for (uint32_t number = 0; number < repeats; ++number) {
    v1::Folds folds = first_folds;
    folds.set_seed(folds.seed() + number);
    const auto result = NeedCrossValidation(table, learner, folds, context);
    if (!result) continue;
    v1::Repeat& repeat = *cell.add_repeats();
    repeat.set_seed(folds.seed());
    *repeat.mutable_scores() = result->scores();
    repeat.set_out_of_fold(result->artifact());
    mean.set_auc(mean.auc() + result->scores().auc() / repeats);
    mean.set_balance(mean.balance() + result->scores().balance() / repeats);
    cell.set_cpu_seconds(cell.cpu_seconds() + result->cpu_seconds());
  }
  if (std::cmp_less(cell.repeats_size(), repeats)) return std::nullopt;
  return cell;
}

std::optional<v1::TaskResult> NeedMetaFeatures(const v1::TableInfo& table, uint64_t seed,
                                               PlanContext& context) {
  v1::Task task;
  task.set_algorithm(MetaFeaturesAlgorithm());
  task.mutable_meta_features()->set_table(table.blob());
  task.mutable_meta_features()->set_seed(seed);
  return context.Need(task, MetaFeatureSeconds(ShapeOf(table)),
                      "the meta-features of " + table.name(), [](const v1::TaskResult& result) {
                        return std::ranges::equal(result.meta_features().values(),
                                                  MetaFeatureNames(), {}, &v1::MetaFeature::name);
                      });
}

}  // namespace faultgrid
