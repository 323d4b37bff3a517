#pragma once

#include "engine/learners/learner_kind.h"

namespace faultgrid {

// `knn`: the k nearest training rows vote, with all that tie for the k-th place, as in WEKA's IBk.
// Distances are Euclidean, with each number scaled by its range over the training rows and the one
// row that is asked about.
LearnerKind NearestNeighboursKind();

}  // namespace faultgrid
