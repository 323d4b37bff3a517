#include "worker/tasks/predict_tasks.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "engine/prediction/next_release.h"
#include "engine/prediction/risk_model.h"
#include "engine/prediction/size.h"

namespace faultgrid {
namespace {

// A table's metrics, and its module names if it has any.
struct Modules {
  std::shared_ptr<const Dataset> data;
  std::vector<std::string> names;
};

template <typename Task>
absl::StatusOr<Modules> ReadModules(const Task& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(auto data, inputs.Table(task.table()));
  ASSIGN_OR_RETURN(auto names, inputs.ModuleNames(task.names()));
  return Modules{std::move(data), std::move(names)};
}

absl::StatusOr<RiskModel> Train(const v1::TrainTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const LearnerChoice method, ParseLearner(task.method()));
  ASSIGN_OR_RETURN(const Modules modules, ReadModules(task, inputs));
  ASSIGN_OR_RETURN(const auto outcomes, inputs.Message<v1::Outcomes>(task.outcomes()));
  TableFacts facts{
      .modules = modules.names,
      .defects = {outcomes.defects().data(), static_cast<size_t>(outcomes.defects_size())}};
  if (task.has_size_column()) facts.size_column = task.size_column();
  return RiskModel::Train(method, *modules.data, facts, task.seed());
}

absl::StatusOr<RiskModel> ModelOf(const v1::RankTask& task, Inputs& inputs) {
  if (task.has_training()) return Train(task.training(), inputs);
  ASSIGN_OR_RETURN(const std::string bytes, inputs.Blob(task.model()));
  return RiskModel::Load(bytes);
}

absl::StatusOr<Scores> ScoresOf(const v1::RankTask& task, const RiskModel& model,
                                const Modules& modules, const Inputs& inputs) {
  if (!task.out_of_fold().empty()) {
    ASSIGN_OR_RETURN(const auto folds, inputs.Message<v1::OutOfFold>(task.out_of_fold()));
    if (std::cmp_not_equal(folds.risks_size(), modules.data->rows()) ||
        folds.flagged_size() != folds.risks_size()) {
      return absl::DataLossError("the folds' results do not fit the table");
    }
    return Scores{.risks = {folds.risks().begin(), folds.risks().end()},
                  .flagged = {folds.flagged().begin(), folds.flagged().end()}};
  }
  SignalWeights weights = kBuiltInWeights;
  if (task.has_weights()) {
    if (std::cmp_not_equal(task.weights().values_size(), weights.size())) {
      return absl::InvalidArgumentError("the weights do not fit the signals");
    }
    std::ranges::copy(task.weights().values(), weights.begin());
  }
  return model.Score(modules.data->columns(), modules.names, weights);
}

// Lists the rows from the highest score down.
v1::RankedModules InOrder(const Dataset& data, std::span<const double> scores) {
  std::vector<Row> order = data.AllRows();
  std::ranges::stable_sort(order, std::greater(), [&](Row row) { return scores[row]; });
  v1::RankedModules ranking;
  for (const Column& column : data.columns()) ranking.add_columns(column.name);
  for (size_t place = 0, first_tied = 0; place < order.size(); ++place) {
    if (scores[order[place]] != scores[order[first_tied]]) first_tied = place;
    v1::RankedModule& module = *ranking.add_modules();
    module.set_rank(first_tied + 1);
    module.set_row(order[place]);
  }
  return ranking;
}

void AddHistory(const ModuleHistory& history, v1::RankedModule& module) {
  module.mutable_history()->set_is_new(!history.earlier_row);
  module.mutable_history()->set_earlier_defects(history.earlier_defects);
  module.mutable_history()->set_changed_share(history.changed_share);
}

void AddReasons(const Reasons& reasons, const Dataset& data, v1::RankedModule& module) {
  for (const uint32_t index : reasons) {
    const Column& column = data.columns()[index];
    const double value = column.values[module.row()];
    v1::RiskReason& reason = *module.add_reasons();
    reason.set_column(index);
    if (IsMissing(value)) continue;
    if (column.nominal()) {
      reason.set_category(column.categories[static_cast<size_t>(value)]);
    } else {
      reason.set_number(value);
    }
  }
}

}  // namespace

absl::StatusOr<TaskOutput> Run(const v1::TrainTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const RiskModel model, Train(task, inputs));
  TaskOutput output;
  ASSIGN_OR_RETURN(output.artifact, model.Save());
  return output;
}

absl::StatusOr<TaskOutput> Run(const v1::RankTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const RiskModel model, ModelOf(task, inputs));
  ASSIGN_OR_RETURN(const Modules modules, ReadModules(task, inputs));
  const Dataset& data = *modules.data;
  RETURN_IF_ERROR(model.CheckFits(data.columns(), modules.names));
  ASSIGN_OR_RETURN(const Scores scores, ScoresOf(task, model, modules, inputs));
  std::vector<Reasons> reasons(data.rows());
  std::vector<std::string> traits;
  if (!task.skip_reasons()) {
    traits = model.RiskiestTraits(modules.names);
    ASSIGN_OR_RETURN(reasons, model.Explain(data.columns()));
  }

  std::span<const double> sizes;
  if (model.size_column()) sizes = data.columns()[*model.size_column()].values;
  const bool per_line = task.per_line() && !sizes.empty();
  v1::RankedModules ranking =
      InOrder(data, per_line ? RisksPerLine(scores.risks, sizes) : scores.risks);
  if (task.out_of_fold().empty()) ranking.set_trained_rows(model.CountTrainedRows(data.columns()));
  for (v1::RankedModule& module : *ranking.mutable_modules()) {
    const Row row = module.row();
    module.set_risk(scores.risks[row]);
    module.set_flagged(scores.flagged[row]);
    if (!sizes.empty() && !IsMissing(sizes[row])) module.set_size(sizes[row]);
    if (!scores.history.empty()) AddHistory(scores.history[row], module);
    AddReasons(reasons[row], data, module);
    if (!traits.empty()) module.set_risky_trait(traits[row]);
  }
  return TaskOutput{.artifact = ranking.SerializeAsString()};
}

absl::StatusOr<TaskOutput> Run(const v1::FitWeightsTask& task, Inputs& inputs) {
  std::vector<LabelledRelease> releases;
  for (const v1::FitWeightsTask::Pair& pair : task.pairs()) {
    ASSIGN_OR_RETURN(const RiskModel model, Train(pair.training(), inputs));
    ASSIGN_OR_RETURN(const Modules later, ReadModules(pair, inputs));
    ASSIGN_OR_RETURN(const auto outcomes, inputs.Message<v1::Outcomes>(pair.outcomes()));
    if (std::cmp_not_equal(outcomes.defects_size(), later.data->rows())) {
      return absl::InvalidArgumentError("the outcomes do not fit the table");
    }
    ASSIGN_OR_RETURN(Scores scores, model.Score(later.data->columns(), later.names));
    if (scores.history.empty()) continue;
    releases.push_back(
        {std::move(scores.signals), {outcomes.defects().begin(), outcomes.defects().end()}});
  }
  const SignalWeights weights = FitSignalWeights(releases);
  TaskOutput output;
  output.result.mutable_weights()->mutable_values()->Add(weights.begin(), weights.end());
  return output;
}

}  // namespace faultgrid
