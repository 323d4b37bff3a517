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
  RETURN_IF_ERROR(CheckFolds(spec.folds()));
  if (spec.repeats() < 1 || spec.repeats() > kMaxRepeats) {
    return absl::InvalidArgumentError(absl::StrCat("a grid needs 1 to ", kMaxRepeats, " repeats"));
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

absl::StatusOr<v1::MetaBase> NeedMetaBase(const v1::GridSpec& spec, PlanContext& context) {
  ASSIGN_OR_RETURN(const std::vector<LearnerChoice> learners, CheckSpec(spec, context));
  *context.answer().mutable_failures() = spec.unreadable_tables();

  v1::MetaBase base;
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
      auto cell = NeedCell(table, learner, base.folds(), base.repeats(), context);
      if (cell) *row.add_cells() = *std::move(cell);
    }
  }
  return base;
}

absl::Status PlanGrid(const v1::GridSpec& spec, PlanContext& context) {
  v1::GridAnswer& answer = *context.answer().mutable_grid();
  ASSIGN_OR_RETURN(*answer.mutable_meta_base(), NeedMetaBase(spec, context));
  context.SetTitle(absl::StrCat("grid of ", Counted(spec.tables_size(), "table"), " and ",
                                Counted(spec.learners_size(), "learner")));
  RankAndCompare(answer);
  return absl::OkStatus();
}

}  // namespace faultgrid
