#pragma once

#include "absl/status/status.h"
#include "coordinator/plans/plan.h"
#include "engine/localization/methods.h"
#include "faultgrid/v1/locate.pb.h"

namespace faultgrid {

// Ranks the places of one test run.
absl::Status PlanLocate(const v1::LocateSpec& spec, PlanContext& context);

// Compares methods on runs whose faults are known, with each program held out of what is learned.
absl::Status PlanLocateStudy(const v1::LocateStudySpec& spec, PlanContext& context);

// A rough guess at a method's CPU time on a run.
double LocateSeconds(const LocatorMethod& method, const v1::RunInfo& run);

}  // namespace faultgrid
