#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Breiman's random forest, by the rules of WEKA's RandomForest.
LearnerKind RandomForestKind();

}  // namespace faultgrid
