#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Quinlan's pruned decision tree, by the rules of WEKA's J48.
LearnerKind C45Kind();

}  // namespace faultgrid
