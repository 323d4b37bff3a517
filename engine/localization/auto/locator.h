#pragma once

#include <vector>

#include "engine/localization/auto/weights.h"
#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// `auto`. Each witness gives every location that it runs a chance to be its cause. Witnesses that
// agree form a fault, unless `triggers` name the faults. A fault's scores are chances that add up
// to 1, and a merged score is the number of faults to expect at a location.
Diagnosis LocateByWitnesses(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers,
                            const LocatorWeights& weights);

}  // namespace faultgrid
