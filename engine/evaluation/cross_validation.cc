#include "engine/evaluation/cross_validation.h"

#include <cmath>

#include "base/status_macros.h"

namespace faultgrid {

absl::StatusOr<std::vector<double>> OutOfFoldRisks(const Dataset& data, const Learner& learner,
                                                   const FoldOptions& options, int first,
                                                   int last) {
  ASSIGN_OR_RETURN(const std::vector<Split> splits, MakeSplits(data, options, first, last));
  ASSIGN_OR_RETURN(const auto predictions, learner.PredictSplits(data, splits));
  std::vector<double> risks(data.rows(), kMissing);
  for (size_t fold = 0; fold < splits.size(); ++fold) {
    const std::vector<Row>& rows = splits[fold].test;
    for (size_t i = 0; i < rows.size(); ++i) {
      risks[rows[i]] = predictions[fold][i][kDefective];
      if (!std::isfinite(risks[rows[i]])) {
        return absl::InternalError("the learner gave a probability that is not a number");
      }
    }
  }
  return risks;
}

}  // namespace faultgrid
