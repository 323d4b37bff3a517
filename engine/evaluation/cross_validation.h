#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/dataset.h"
#include "engine/evaluation/folds.h"
#include "engine/learners/learner.h"

namespace faultgrid {

// What models that were trained on the other folds say of each row.
struct OutOfFold {
  // With no row predicted yet.
  explicit OutOfFold(size_t rows) : risks(rows, kMissing), flagged(rows) {}

  void Set(Row row, double risk, double threshold) {
    risks[row] = risk;
    flagged[row] = risk > threshold;
  }

  // The probability of kDefective, or kMissing for a row of a fold that was not asked for.
  std::vector<double> risks;
  // Whether that is above the learner's threshold.
  std::vector<bool> flagged;
};

// Predicts the folds in [first, last).
absl::StatusOr<OutOfFold> CrossValidate(const Dataset& data, const Learner& learner,
                                        const FoldOptions& options, int first, int last);

}  // namespace faultgrid
