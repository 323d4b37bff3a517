#pragma once

#include <cstdint>
#include <vector>

#include "engine/data/dataset.h"
#include "engine/learners/learner.h"

namespace faultgrid {

enum class FoldRule {
  // Stratified and seeded. Rows with identical predictors stay in one fold, so that no learner
  // earns anything by memorising repeats.
  kGrouped,
  // The rows of the last class in file order, then those of the class before, and so on; the i-th
  // goes to fold i mod count. The seed has no part in it.
  kDealt,
};

struct FoldOptions {
  FoldRule rule = FoldRule::kGrouped;
  int count = 10;
  // Seeds the grouped rule and the learners.
  uint64_t seed = 0;
};

// Each row's fold, in [0, options.count). A table with few distinct rows leaves some folds empty.
std::vector<int> AssignFolds(const Dataset& data, const FoldOptions& options);

// The splits of the folds in [first, last) that have rows to test. FailedPrecondition if one of
// them leaves nothing to train on.
absl::StatusOr<std::vector<Split>> MakeSplits(const Dataset& data, const FoldOptions& options,
                                              int first, int last);

}  // namespace faultgrid
