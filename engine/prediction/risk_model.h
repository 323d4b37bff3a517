#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/dataset.h"
#include "engine/learners/catalog.h"
#include "engine/prediction/next_release.h"
#include "engine/prediction/reasons.h"

namespace faultgrid {

// What may be known of a training table besides its metrics and labels.
struct TableFacts {
  // Per row, or empty.
  std::span<const std::string> modules;
  // Per row, its number of defects.
  std::span<const double> defects;
  std::optional<size_t> size_column;
};

struct Scores {
  // Per row, the probability of a defect, and whether that calls for a review.
  std::vector<double> risks;
  std::vector<bool> flagged;
  // Per row if the table was taken for a later release of the training table, and otherwise empty.
  std::vector<ModuleHistory> history;
  Matrix signals;
};

// All that is needed to rank modules. It owns its data.
class RiskModel {
 public:
  static absl::StatusOr<RiskModel> Train(const LearnerChoice& method, const Dataset& data,
                                         const TableFacts& facts, uint64_t seed);

  // InvalidArgument for damaged bytes and for those of another version.
  static absl::StatusOr<RiskModel> Load(absl::string_view bytes);
  absl::StatusOr<std::string> Save() const;

  // The training columns, without values.
  std::span<const Column> columns() const { return columns_; }
  std::optional<size_t> size_column() const { return size_column_; }

  // InvalidArgument unless `columns` match columns() in order, kind and categories, and `modules`
  // is per row or empty. Score and Explain take only what has passed.
  absl::Status CheckFits(std::span<const Column> columns,
                         std::span<const std::string> modules) const;

  // On a later release of its training table, `auto` also weighs each module's history.
  absl::StatusOr<Scores> Score(std::span<const Column> columns,
                               std::span<const std::string> modules,
                               const SignalWeights& weights = kBuiltInWeights) const;

  // How many rows have exactly the metrics of a training row.
  size_t CountTrainedRows(std::span<const Column> columns) const;

  // Per row.
  absl::StatusOr<std::vector<Reasons>> Explain(std::span<const Column> columns) const {
    return FindReasons(*model_, columns, typical_);
  }

  // Per module; see NameEffects::RiskiestTrait.
  std::vector<std::string> RiskiestTraits(std::span<const std::string> modules) const;

  static auto Fields(auto& self) {
    return std::tie(self.columns_, self.typical_, self.size_column_, self.threshold_,
                    self.row_hashes_, self.names_, self.earlier_);
  }

 private:
  RiskModel() = default;

  std::vector<std::string> AsInTraining(std::span<const std::string> modules) const;
  // Whether the fields agree with each other, as those of damaged bytes may not.
  bool IsWhole() const;

  std::vector<Column> columns_;
  // Per column.
  std::vector<double> typical_;
  std::optional<size_t> size_column_;
  double threshold_ = 0;
  // Of the training rows, sorted.
  std::vector<uint64_t> row_hashes_;
  // Both are kept by `auto` alone, if the modules have names.
  NameEffects names_;
  std::optional<EarlierRelease> earlier_;
  // Unset in a model that was loaded, which is not saved again.
  const LearnerKind* kind_ = nullptr;
  std::unique_ptr<Model> model_;
};

}  // namespace faultgrid
