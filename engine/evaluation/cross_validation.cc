#include "engine/evaluation/cross_validation.h"

#include <cmath>

#include "base/status_macros.h"

namespace faultgrid {

absl::StatusOr<OutOfFold> CrossValidate(const Dataset& data, const Learner& learner,
                                        const FoldOptions& options, int first, int last) {
  ASSIGN_OR_RETURN(const std::vector<Split> splits, MakeSplits(data, options, first, last));
  ASSIGN_OR_RETURN(const auto predictions, learner.PredictSplits(data, splits));
  OutOfFold predicted(data.rows());
  for (size_t fold = 0; fold < splits.size(); ++fold) {
    const std::vector<Row>& rows = splits[fold].test;
    const double threshold = learner.Threshold(data, splits[fold].train);
    for (size_t i = 0; i < rows.size(); ++i) {
      predicted.Set(rows[i], predictions[fold][i][kDefective], threshold);
      if (!std::isfinite(predicted.risks[rows[i]])) {
        return absl::InternalError("the learner gave a probability that is not a number");
      }
    }
  }
  return predicted;
}

}  // namespace faultgrid
