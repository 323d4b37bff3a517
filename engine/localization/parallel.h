#pragma once

#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

// Debugging in parallel (Jones, Bowring and Harrold, ISSTA 2007), by their second technique.

namespace faultgrid {

// Links two failures if Tarantula, given each alone, suspects much the same locations.
std::vector<FailureGroup> GroupBySuspects(const Spectrum& spectrum);

// Ranks by Tarantula for each group, with all passing tests.
Diagnosis LocateInParallel(const Spectrum& spectrum, const std::vector<FailureGroup>& groups);

}  // namespace faultgrid
