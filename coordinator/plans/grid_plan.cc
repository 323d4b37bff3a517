#include "coordinator/plans/grid_plan.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/comparison.h"
#include "coordinator/plans/demands.h"
#include "engine/learners/catalog.h"
#include "protocol/algorithms.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

std::optional<v1::Cell> PlanCell(const v1::TableInfo& table, const LearnerChoice& learner,
                                 const v1::MetaBase& base, PlanContext& context) {
  v1::Cell cell;
  cell.set_learner(learner.Name());
  v1::Measures& mean = *cell.mutable_scores();
  for (uint32_t number = 0; number < base.repeats(); ++number) {
    v1::Folds folds = base.folds();
    folds.set_seed(folds.seed() + number);
    const auto result = NeedCrossValidation(table, learner, folds, context);
    if (!result) continue;
    v1::Repeat& repeat = *cell.add_repeats();
    repeat.set_seed(folds.seed());
    *repeat.mutable_scores() = result->scores();
    repeat.set_out_of_fold(result->artifact());
    mean.set_auc(mean.auc() + result->scores().auc() / base.repeats());
    mean.set_balance(mean.balance() + result->scores().balance() / base.repeats());
    cell.set_cpu_seconds(cell.cpu_seconds() + result->cpu_seconds());
  }
  if (std::cmp_less(cell.repeats_size(), base.repeats())) return std::nullopt;
  return cell;
}

void PlanMetaFeatures(uint64_t seed, v1::MetaBaseRow& row, PlanContext& context) {
  const auto result = NeedMetaFeatures(row.table(), seed, context);
  if (!result) return;
  *row.mutable_meta_features() = result->meta_features();
  row.set_meta_features_cpu_seconds(result->cpu_seconds());
}

absl::StatusOr<std::vector<LearnerChoice>> CheckSpec(const v1::GridSpec& spec,
                                                     const PlanContext& context) {
  if (spec.tables().empty() || spec.learners().empty()) {
    return absl::InvalidArgumentError("a grid needs a table and a learner");
  }
  if (spec.folds().count() < 2 || spec.folds().count() > kMaxFolds ||
      !v1::FoldRule_IsValid(spec.folds().rule()) || spec.repeats() < 1 ||
      spec.repeats() > kMaxRepeats) {
    return absl::InvalidArgumentError(absl::StrCat("a grid needs a known fold rule, 2 to ",
                                                   kMaxFolds, " folds and 1 to ", kMaxRepeats,
                                                   " repeats"));
  }
  std::vector<LearnerChoice> learners;
  for (const std::string& text : spec.learners()) {
    ASSIGN_OR_RETURN(learners.emplace_back(), ParseLearner(text));
    if (std::ranges::count(learners, learners.back().Name(), &LearnerChoice::Name) > 1) {
      return absl::InvalidArgumentError(absl::StrCat("the learner ", text, " is named twice"));
    }
  }
  size_t tasks = 0;
  for (const v1::TableInfo& table : spec.tables()) {
    RETURN_IF_ERROR(context.RequireBlob(table.blob()));
    for (const LearnerChoice& learner : learners) {
      const uint32_t folds = spec.folds().count();
      tasks += size_t{spec.repeats()} * folds / FoldsPerTask(table, learner, folds);
    }
    if (tasks > kMaxTasksPerJob) {
      return absl::InvalidArgumentError(absl::StrCat("this grid has over ", kMaxTasksPerJob,
                                                     " tasks; give it fewer tables or repeats"));
    }
  }
  return learners;
}

}  // namespace

absl::Status PlanGrid(const v1::GridSpec& spec, PlanContext& context) {
  ASSIGN_OR_RETURN(const std::vector<LearnerChoice> learners, CheckSpec(spec, context));
  context.SetTitle(absl::StrCat("grid of ", Counted(spec.tables_size(), "table"), " and ",
                                Counted(learners.size(), "learner")));
  *context.answer().mutable_failures() = spec.unreadable_tables();

  v1::GridAnswer& answer = *context.answer().mutable_grid();
  v1::MetaBase& base = *answer.mutable_meta_base();
  for (const LearnerChoice& learner : learners) {
    v1::LearnerInfo& info = *base.add_learners();
    info.set_name(learner.Name());
    info.set_version(learner.kind->version);
    info.mutable_settings()->insert(learner.settings.begin(), learner.settings.end());
  }
  *base.mutable_folds() = spec.folds();
  if (spec.folds().rule() == v1::FOLD_RULE_UNSPECIFIED) {
    base.mutable_folds()->set_rule(v1::FOLD_RULE_GROUPED);
  }
  base.set_repeats(spec.repeats());
  base.set_evaluation_version(kEvaluationVersion);
  if (!spec.skip_meta_features()) base.set_meta_features_version(std::string(kMetaFeaturesVersion));

  for (const v1::TableInfo& table : spec.tables()) {
    v1::MetaBaseRow& row = *base.add_rows();
    *row.mutable_table() = table;
    if (!spec.skip_meta_features()) PlanMetaFeatures(spec.folds().seed(), row, context);
    for (const LearnerChoice& learner : learners) {
      if (auto cell = PlanCell(table, learner, base, context)) *row.add_cells() = *std::move(cell);
    }
  }
  RankAndCompare(answer);
  return absl::OkStatus();
}

}  // namespace faultgrid
