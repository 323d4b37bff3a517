#include "engine/prediction/risk_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/status_macros.h"
#include "engine/learners/saved_model.h"
#include "engine/prediction/module_names.h"
#include "engine/prediction/version.h"

namespace faultgrid {
namespace {

bool AreAlike(const Column& a, const Column& b) {
  return a.name == b.name && a.categories == b.categories;
}

std::vector<uint64_t> HashRows(std::span<const Column> columns) {
  std::vector<uint64_t> hashes(columns.front().values.size());
  for (const Column& column : columns) {
    for (size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = SeedOfPart(hashes[row], std::bit_cast<uint64_t>(column.values[row]));
    }
  }
  return hashes;
}

}  // namespace

absl::StatusOr<RiskModel> RiskModel::Train(const LearnerChoice& method, const Dataset& data,
                                           const TableFacts& facts, uint64_t seed) {
  RiskModel model;
  for (const Column& column : data.columns()) model.columns_.push_back(column.OfRows({}));
  model.typical_ = TypicalValues(data.columns());
  model.row_hashes_ = HashRows(data.columns());
  std::ranges::sort(model.row_hashes_);
  model.size_column_ = facts.size_column;
  if (ReadsNames(method) && !facts.modules.empty()) {
    model.earlier_ = {{facts.modules.begin(), facts.modules.end()},
                      {facts.defects.begin(), facts.defects.end()},
                      {data.columns().begin(), data.columns().end()}};
  }
  if (!model.IsWhole()) {
    return absl::InvalidArgumentError("the names, defects or size column do not fit the table");
  }
  const std::unique_ptr<Learner> learner = method.Make();
  const std::vector<Row> rows = data.AllRows();
  model.kind_ = method.kind;
  model.threshold_ = learner->Threshold(data, rows);
  ASSIGN_OR_RETURN(model.model_, learner->Train(data, rows, seed));
  if (model.earlier_) {
    ASSIGN_OR_RETURN(model.names_, NameEffects::Learn(*model.model_, data, rows, facts.modules));
  }
  return model;
}

absl::StatusOr<RiskModel> RiskModel::Load(absl::string_view bytes) {
  ByteReader in(bytes);
  std::string version;
  in.Read(version);
  if (in.ok() && version != kPredictionVersion) {
    return absl::InvalidArgumentError(
        "the model is from another version of faultgrid; train and save it again");
  }
  RiskModel model;
  in.Read(model);
  if (!in.Expect(model.IsWhole())) return in.status();
  ASSIGN_OR_RETURN(model.model_, LoadModel(in, model.columns_, /*classes=*/2));
  if (!in.Expect(in.at_end())) return in.status();
  return model;
}

absl::StatusOr<std::string> RiskModel::Save() const {
  if (kind_ == nullptr) return absl::FailedPreconditionError("the model is saved already");
  ByteWriter out;
  out.Write(std::string(kPredictionVersion), *this);
  RETURN_IF_ERROR(SaveModel(*kind_, *model_, out));
  return out.bytes();
}

bool RiskModel::IsWhole() const {
  if (typical_.size() != columns_.size() || !names_.IsWhole()) return false;
  for (size_t j = 0; j < columns_.size(); ++j) {
    if (!columns_[j].Allows(typical_[j])) return false;
  }
  if (size_column_ && (*size_column_ >= columns_.size() || columns_[*size_column_].nominal())) {
    return false;
  }
  if (!earlier_) return true;
  const size_t rows = earlier_->modules.size();
  const auto is_count = [](double count) { return count >= 0 && std::isfinite(count); };
  const auto is_whole = [&](const Column& column) {
    return column.values.size() == rows &&
           std::ranges::all_of(column.values, [&](double value) { return column.Allows(value); });
  };
  return rows > 0 && earlier_->defects.size() == rows &&
         std::ranges::all_of(earlier_->defects, is_count) &&
         std::ranges::equal(earlier_->columns, columns_, AreAlike) &&
         std::ranges::all_of(earlier_->columns, is_whole);
}

absl::Status RiskModel::CheckFits(std::span<const Column> columns,
                                  std::span<const std::string> modules) const {
  if (!std::ranges::equal(columns, columns_, AreAlike)) {
    return absl::InvalidArgumentError("the table does not have the model's columns");
  }
  if (!modules.empty() && modules.size() != columns.front().values.size()) {
    return absl::InvalidArgumentError("the names do not fit the table");
  }
  return absl::OkStatus();
}

std::vector<std::string> RiskModel::AsInTraining(std::span<const std::string> modules) const {
  return Respell(modules, earlier_ ? earlier_->modules : std::span<const std::string>());
}

std::vector<std::string> RiskModel::RiskiestTraits(std::span<const std::string> modules) const {
  std::vector<std::string> traits = AsInTraining(modules);
  for (std::string& name : traits) name = names_.RiskiestTrait(name);
  return traits;
}

size_t RiskModel::CountTrainedRows(std::span<const Column> columns) const {
  return std::ranges::count_if(HashRows(columns), [&](uint64_t hash) {
    return std::ranges::binary_search(row_hashes_, hash);
  });
}

absl::StatusOr<Scores> RiskModel::Score(std::span<const Column> columns,
                                        std::span<const std::string> modules,
                                        const SignalWeights& weights) const {
  const std::vector<Row> rows = FirstRows(columns.front().values.size());
  ASSIGN_OR_RETURN(const Probabilities probabilities, model_->Predict(columns, rows));
  Scores scores;
  for (const Row row : rows) scores.risks.push_back(probabilities[row][kDefective]);

  double threshold = threshold_;
  const std::vector<std::string> names = AsInTraining(modules);
  if (earlier_) scores.history = TraceModules(*earlier_, names, columns);
  if (scores.history.empty()) {
    for (size_t row = 0; row < names.size(); ++row) {
      scores.risks[row] = names_.Adjust(scores.risks[row], names[row]);
    }
  } else {
    // The defect rate to expect of the later release.
    threshold = std::accumulate(scores.risks.begin(), scores.risks.end(), 0.0) / rows.size();
    scores.signals = ReleaseSignals(*earlier_, names_,
                                    {names, columns, size_column_, scores.risks, scores.history});
    scores.risks = WeighSignals(scores.signals, weights, threshold);
  }
  for (const double risk : scores.risks) scores.flagged.push_back(risk > threshold);
  return scores;
}

}  // namespace faultgrid
