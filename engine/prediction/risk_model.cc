#include "engine/prediction/risk_model.h"

#include <numeric>

#include "base/status_macros.h"
#include "engine/prediction/next_release.h"

namespace faultgrid {

absl::StatusOr<RiskModel> RiskModel::Train(const RiskMethod& method, const Dataset& data,
                                           const TableFacts& facts, uint64_t seed) {
  RiskModel model;
  model.method_ = method;
  model.size_column_ = facts.size_column;
  for (const Column& column : data.columns()) {
    model.columns_.push_back({.name = column.name, .categories = column.categories});
  }
  ASSIGN_OR_RETURN(
      model.model_,
      method.learner.value_or(*ParseLearner("rf")).Make()->Train(data, data.AllRows(), seed));
  return model;
}

absl::StatusOr<RiskModel> RiskModel::Load(absl::string_view) {
  return absl::UnimplementedError("models cannot be loaded yet");
}

absl::StatusOr<std::string> RiskModel::Save() const {
  return absl::UnimplementedError("models cannot be saved yet");
}

absl::StatusOr<Ranking> RiskModel::Score(std::span<const Column> columns,
                                         std::span<const std::string>) const {
  std::vector<Row> rows(columns.front().values.size());
  std::iota(rows.begin(), rows.end(), 0);
  ASSIGN_OR_RETURN(const Probabilities probabilities, model_->Predict(columns, rows));
  Ranking ranking;
  for (const Row row : rows) ranking.risks.values.push_back(probabilities[row][kDefective]);
  return ranking;
}

absl::StatusOr<std::vector<std::vector<Reason>>> RiskModel::Explain(
    std::span<const Column>, std::span<const Row> rows) const {
  return std::vector<std::vector<Reason>>(rows.size());
}

absl::StatusOr<Matrix> RiskModel::ReleaseSignals(std::span<const Column>,
                                                 std::span<const std::string>) const {
  return Matrix(0, kReleaseSignals);
}

}  // namespace faultgrid
