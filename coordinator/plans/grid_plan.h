#pragma once

#include "absl/status/status.h"
#include "coordinator/plans/plan.h"
#include "faultgrid/v1/grid.pb.h"

namespace faultgrid {

// Cross-validates every learner on every table, and assembles the meta-base.
absl::Status PlanGrid(const v1::GridSpec& spec, PlanContext& context);

// That meta-base as far as it has come, without ranks.
absl::StatusOr<v1::MetaBase> NeedMetaBase(const v1::GridSpec& spec, PlanContext& context);

}  // namespace faultgrid
