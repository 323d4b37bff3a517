#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/dataset.h"
#include "engine/evaluation/folds.h"
#include "engine/learners/learner.h"

namespace faultgrid {

// For each row of the folds in [first, last), the probability of kDefective from a model that was
// trained on the other folds. All other rows get kMissing.
absl::StatusOr<std::vector<double>> OutOfFoldRisks(const Dataset& data, const Learner& learner,
                                                   const FoldOptions& options, int first, int last);

}  // namespace faultgrid
