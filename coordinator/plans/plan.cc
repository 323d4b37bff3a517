#include "coordinator/plans/plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/plans/grid_plan.h"
#include "coordinator/plans/locate/plans.h"
#include "coordinator/plans/predict/plans.h"
#include "coordinator/plans/recommend/plans.h"
#include "coordinator/plans/selection/plans.h"

namespace faultgrid {
namespace {

// What even an empty task costs, in fetching its input and storing its result.
constexpr double kOverheadSeconds = 2e-4;

}  // namespace

std::optional<v1::TaskResult> PlanContext::Need(const v1::Task& task, double seconds,
                                                const std::string& name, const Fits& fits) {
  std::string payload = task.SerializeAsString();
  const Digest id = Digest::Of(payload);
  const bool is_new = needed_.insert(id).second;

  absl::StatusOr<v1::TaskResult> result = store_.GetResult(id);
  if (result.ok() && (!fits || fits(*result))) return *std::move(result);
  if (result.ok()) {
    answer().add_failures(absl::StrCat(name, " failed: its worker gave a malformed result"));
  } else if (!absl::IsNotFound(result.status())) {
    store_error_.Update(result.status());
  } else if (const auto error = errors_.find(id); error != errors_.end()) {
    answer().add_failures(absl::StrCat(name, " failed: ", error->second));
  } else if (is_new) {
    outcome_.missing.push_back({.id = id,
                                .payload = std::move(payload),
                                .algorithm = task.algorithm(),
                                .seconds = kOverheadSeconds + std::max(0.0, seconds)});
  }
  return std::nullopt;
}

std::string PlanContext::Provide(std::string content) {
  const Digest hash = Digest::Of(content);
  if (!store_.HasBlob(hash)) outcome_.inputs.PutBlob(hash, std::move(content));
  return hash.bytes();
}

absl::Status PlanContext::RequireBlob(const std::string& hash) const {
  ASSIGN_OR_RETURN(const Digest digest, Digest::FromBytes(hash));
  if (store_.HasBlob(digest)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("blob ", digest.Hex(), " was not uploaded"));
}

absl::StatusOr<PlanOutcome> PlanContext::Finish() && {
  RETURN_IF_ERROR(store_error_);
  outcome_.total_tasks = needed_.size();
  return std::move(outcome_);
}

absl::StatusOr<PlanOutcome> RunPlan(const v1::JobSpec& spec, const Store& store,
                                    const TaskErrors& errors) {
  PlanContext context(store, errors);
  switch (spec.kind_case()) {
    case v1::JobSpec::kGrid:
      RETURN_IF_ERROR(PlanGrid(spec.grid(), context));
      break;
    case v1::JobSpec::kRecommend:
      RETURN_IF_ERROR(PlanRecommend(spec.recommend(), context));
      break;
    case v1::JobSpec::kRecommendStudy:
      RETURN_IF_ERROR(PlanRecommendStudy(spec.recommend_study(), context));
      break;
    case v1::JobSpec::kPredict:
      RETURN_IF_ERROR(PlanPredict(spec.predict(), context));
      break;
    case v1::JobSpec::kPredictStudy:
      RETURN_IF_ERROR(PlanPredictStudy(spec.predict_study(), context));
      break;
    case v1::JobSpec::kPrepareCatalog:
      RETURN_IF_ERROR(PlanPrepareCatalog(spec.prepare_catalog(), context));
      break;
    case v1::JobSpec::kSelectionStudy:
      RETURN_IF_ERROR(PlanSelectionStudy(spec.selection_study(), context));
      break;
    case v1::JobSpec::kLocate:
      RETURN_IF_ERROR(PlanLocate(spec.locate(), context));
      break;
    case v1::JobSpec::kLocateStudy:
      RETURN_IF_ERROR(PlanLocateStudy(spec.locate_study(), context));
      break;
    case v1::JobSpec::KIND_NOT_SET:
      return absl::InvalidArgumentError("the coordinator does not know this kind of job");
  }
  return std::move(context).Finish();
}

}  // namespace faultgrid
