#include "worker/tasks/grid_tasks.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "engine/evaluation/cross_validation.h"
#include "engine/evaluation/measures.h"
#include "engine/learners/catalog.h"
#include "engine/metafeatures/meta_features.h"
#include "engine/prediction/name_effects.h"

namespace faultgrid {
namespace {

// Stores the known risks in `out_of_fold`, and scores them if every row has one.
absl::StatusOr<TaskOutput> OutputOf(const Dataset& data, const OutOfFold& predicted,
                                    v1::OutOfFold out_of_fold) {
  const auto& [risks, flagged] = predicted;
  out_of_fold.clear_risks();
  out_of_fold.clear_flagged();
  for (size_t row = 0; row < risks.size(); ++row) {
    if (IsMissing(risks[row])) continue;
    out_of_fold.add_risks(risks[row]);
    out_of_fold.add_flagged(flagged[row]);
  }
  TaskOutput output{.artifact = out_of_fold.SerializeAsString()};
  if (std::ranges::any_of(risks, IsMissing)) return output;
  v1::Measures& scores = *output.result.mutable_scores();
  scores.set_auc(Auc(risks, data.labels()));
  scores.set_balance(Balance(std::vector<double>(flagged.begin(), flagged.end()), data.labels()));
  if (std::isnan(scores.auc())) {
    return absl::InvalidArgumentError("the table needs both clean and defective rows");
  }
  return output;
}

absl::StatusOr<OutOfFold> Predict(const v1::CrossValidateTask& task, const Dataset& data,
                                  const Learner& learner, const FoldOptions& options,
                                  const Inputs& inputs) {
  std::vector<std::string> modules;
  if (!task.names().empty()) {
    ASSIGN_OR_RETURN(modules, inputs.ModuleNames(task.names()));
  }
  if (modules.empty()) {
    return CrossValidate(data, learner, options, task.first_fold(), task.last_fold());
  }
  return CrossValidateWithNames(data, modules, learner, options, task.first_fold(),
                                task.last_fold());
}

}  // namespace

absl::StatusOr<TaskOutput> Run(const v1::CrossValidateTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const auto data, inputs.Table(task.table()));
  ASSIGN_OR_RETURN(const LearnerChoice learner, ParseLearner(task.learner()));
  const FoldOptions options = {
      .rule = task.folds().rule() == v1::FOLD_RULE_DEALT ? FoldRule::kDealt : FoldRule::kGrouped,
      .count = static_cast<int>(task.folds().count()),
      .seed = task.folds().seed()};
  ASSIGN_OR_RETURN(const OutOfFold predicted,
                   Predict(task, *data, *learner.Make(), options, inputs));

  v1::OutOfFold out_of_fold;
  const std::vector<int> folds = AssignFolds(*data, options);
  out_of_fold.mutable_folds()->Add(folds.begin(), folds.end());
  out_of_fold.set_first_fold(task.first_fold());
  out_of_fold.set_last_fold(task.last_fold());
  return OutputOf(*data, predicted, std::move(out_of_fold));
}

absl::StatusOr<TaskOutput> Run(const v1::PoolFoldsTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const auto data, inputs.Table(task.table()));
  absl::Status mismatch = absl::DataLossError("the folds' results do not fit the table");
  OutOfFold pooled(data->rows());
  v1::OutOfFold part;
  for (const std::string& hash : task.parts()) {
    ASSIGN_OR_RETURN(part, inputs.Message<v1::OutOfFold>(hash));
    if (std::cmp_not_equal(part.folds_size(), data->rows())) return mismatch;
    for (int row = 0, next = 0; row < part.folds_size(); ++row) {
      if (part.folds(row) < part.first_fold() || part.folds(row) >= part.last_fold()) continue;
      if (next >= std::min(part.risks_size(), part.flagged_size())) return mismatch;
      pooled.risks[row] = part.risks(next);
      pooled.flagged[row] = part.flagged(next++);
    }
  }
  if (std::ranges::any_of(pooled.risks, IsMissing)) return mismatch;
  part.set_first_fold(0);  // The last part now spans all folds.
  return OutputOf(*data, pooled, std::move(part));
}

absl::StatusOr<TaskOutput> Run(const v1::MetaFeaturesTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const auto data, inputs.Table(task.table()));
  ASSIGN_OR_RETURN(const std::vector<MetaFeature> features,
                   ComputeMetaFeatures(*data, task.seed()));
  TaskOutput output;
  for (const MetaFeature& feature : features) {
    v1::MetaFeature& message = *output.result.mutable_meta_features()->add_values();
    message.set_name(feature.name);
    message.set_value(feature.value);
    message.set_note(feature.note);
  }
  return output;
}

}  // namespace faultgrid
