#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// A linear support vector machine for each pair of classes. A class's probability is its share of
// their votes, so 0 or 1 when there are two classes.
LearnerKind SvmKind();

}  // namespace faultgrid
