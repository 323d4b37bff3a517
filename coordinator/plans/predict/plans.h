#pragma once

#include "absl/status/status.h"
#include "coordinator/plans/plan.h"
#include "faultgrid/v1/predict.pb.h"

namespace faultgrid {

// Cross-validates a model, trains it, ranks a table, and judges the ranking.
absl::Status PlanPredict(const v1::PredictSpec& spec, PlanContext& context);

// Compares the methods and the size baselines, within tables and on next releases.
absl::Status PlanPredictStudy(const v1::PredictStudySpec& spec, PlanContext& context);

}  // namespace faultgrid
