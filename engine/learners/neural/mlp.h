#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// A perceptron with one hidden layer of sigmoids, trained row by row on squared error.
LearnerKind MlpKind();

}  // namespace faultgrid
