#include "engine/learners/learner.h"

#include <utility>

#include "base/status_macros.h"

namespace faultgrid {

absl::StatusOr<std::vector<Probabilities>> Learner::PredictSplits(
    const Dataset& data, std::span<const Split> splits) const {
  std::vector<Probabilities> predictions;
  for (const Split& split : splits) {
    ASSIGN_OR_RETURN(const auto model, Train(data, split.train, split.seed));
    ASSIGN_OR_RETURN(Probabilities prediction, model->Predict(data.columns(), split.test));
    predictions.push_back(std::move(prediction));
  }
  return predictions;
}

}  // namespace faultgrid
