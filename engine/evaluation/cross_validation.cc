#include "engine/evaluation/cross_validation.h"

#include <cmath>
#include <utility>

#include "base/status_macros.h"

namespace faultgrid {

absl::StatusOr<OutOfFold> CrossValidate(const Dataset& data, const Learner& learner,
                                        const FoldOptions& options, int first, int last) {
  ASSIGN_OR_RETURN(const std::vector<Split> splits, MakeSplits(data, options, first, last));
  ASSIGN_OR_RETURN(const auto predictions, learner.PredictSplits(data, splits));
  std::vector<double> risks(data.rows(), kMissing);
  std::vector<bool> flagged(data.rows());
  for (size_t fold = 0; fold < splits.size(); ++fold) {
    const std::vector<Row>& rows = splits[fold].test;
    const double threshold = learner.Threshold(data, splits[fold].train);
    for (size_t i = 0; i < rows.size(); ++i) {
      risks[rows[i]] = predictions[fold][i][kDefective];
      flagged[rows[i]] = risks[rows[i]] > threshold;
      if (!std::isfinite(risks[rows[i]])) {
        return absl::InternalError("the learner gave a probability that is not a number");
      }
    }
  }
  return OutOfFold{std::move(risks), std::move(flagged)};
}

}  // namespace faultgrid
