#pragma once

#include "absl/status/status.h"
#include "coordinator/plans/plan.h"
#include "faultgrid/v1/recommend.pb.h"

namespace faultgrid {

// Asks the meta-learners about a table, and races the learners on it.
absl::Status PlanRecommend(const v1::RecommendSpec& spec, PlanContext& context);

// Does so for each table of a meta-base in turn, and judges the advice by the meta-base's scores.
absl::Status PlanRecommendStudy(const v1::RecommendStudySpec& spec, PlanContext& context);

}  // namespace faultgrid
