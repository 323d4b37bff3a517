#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Naive Bayes, with a normal distribution per class for each numeric column.
LearnerKind NaiveBayesKind();

}  // namespace faultgrid
