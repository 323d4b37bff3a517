#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Freund and Schapire's AdaBoost.M1 over decision stumps, by the rules of WEKA's AdaBoostM1.
LearnerKind AdaBoostKind();

}  // namespace faultgrid
