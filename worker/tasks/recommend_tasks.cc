#include "worker/tasks/recommend_tasks.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "engine/recommendation/meta_learners.h"
#include "engine/recommendation/race.h"
#include "protocol/table_message.h"

namespace faultgrid {

absl::StatusOr<TaskOutput> Run(const v1::MetaLearnTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const MetaLearner* method, FindMetaLearner(task.method()));
  ASSIGN_OR_RETURN(const auto message, inputs.Message<v1::MetaExamples>(task.examples()));
  std::vector<MetaExample> known;
  std::vector<TableFeatures> tables;
  for (int i = 0; i < message.examples_size(); ++i) {
    const v1::MetaExamples::Example& example = message.examples(i);
    TableFeatures features(example.features().begin(), example.features().end());
    if (std::ranges::binary_search(task.held_out(), static_cast<uint32_t>(i))) {
      tables.push_back(std::move(features));
    } else {
      known.push_back({std::move(features), {example.scores().begin(), example.scores().end()}});
    }
  }
  if (known.empty()) return absl::InvalidArgumentError("no table is left to learn from");

  ASSIGN_OR_RETURN(const std::vector<Advice> advices, method->advise(known, tables, task.seed()));
  TaskOutput output;
  for (const Advice& advice : advices) {
    auto& prediction = *output.result.mutable_meta_predictions()->add_predictions();
    prediction.mutable_merits()->Add(advice.merits.begin(), advice.merits.end());
    prediction.mutable_spreads()->Add(advice.spreads.begin(), advice.spreads.end());
  }
  return output;
}

absl::StatusOr<TaskOutput> Run(const v1::SampleRowsTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const auto data, inputs.Table(task.table()));
  ASSIGN_OR_RETURN(const Dataset sample, SampleRows(*data, task.rows(), task.seed()));
  return TaskOutput{.artifact = ToMessage(sample).SerializeAsString()};
}

}  // namespace faultgrid
