#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// `auto`: the mean of an extremely randomised forest and of a logistic regression that boosted
// trees correct, all on normal scores. It knows two classes, and flags a row whose risk is above
// the defect rate of the training rows.
LearnerKind BlendKind();

}  // namespace faultgrid
