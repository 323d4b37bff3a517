#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Gradient-boosted trees, by the XGBoost library on the calling thread.
LearnerKind XgboostKind();

}  // namespace faultgrid
