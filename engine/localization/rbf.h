#pragma once

#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// Wong's network, one bug at a time. Each round ranks for the failures that are left, and takes
// the first location that one of them runs for a fault. Its failures count as passing from then
// on: those that run it, or if there are `triggers`, the group that runs it most.
Diagnosis LocateByRbf(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers);

}  // namespace faultgrid
