#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/dataset.h"
#include "engine/numeric/matrix.h"
#include "engine/prediction/risk_method.h"

namespace faultgrid {

// What may be known of a training table besides its metrics and labels.
struct TableFacts {
  // Each is per row, or empty.
  std::span<const std::string> modules;
  std::span<const double> defect_counts;
  std::optional<size_t> size_column;
};

// What the training table says of a module in a later release.
struct ModuleHistory {
  bool is_new = true;
  double earlier_defects = 0;
  // The share of its metrics that differ from before.
  double changed_share = 0;
};

struct Ranking {
  Risks risks;
  // Per row if the table was taken for a later release of the training table, and otherwise empty.
  std::vector<ModuleHistory> history;
};

// A metric that raises a row's risk.
struct Reason {
  size_t column = 0;
  double value = 0;
  // The share of training rows with a lower value, counting equal ones half. In a nominal column,
  // the share with this category.
  double percentile = 0;
};

// All that is needed to rank modules. It owns its data, and may be used from several threads.
//
// Every `columns` below must match columns() in order, kind and categories, and every `modules` is
// per row or empty; otherwise the error is InvalidArgument.
class RiskModel {
 public:
  static absl::StatusOr<RiskModel> Train(const RiskMethod& method, const Dataset& data,
                                         const TableFacts& facts, uint64_t seed);

  // InvalidArgument for damaged bytes and for those of another version.
  static absl::StatusOr<RiskModel> Load(absl::string_view bytes);
  absl::StatusOr<std::string> Save() const;

  const RiskMethod& method() const { return method_; }
  // The training columns, without values.
  std::span<const Column> columns() const { return columns_; }
  std::optional<size_t> size_column() const { return size_column_; }

  // A risk for every row. Where names show the table to be a later release of the training table,
  // `auto` also weighs each module's history.
  absl::StatusOr<Ranking> Score(std::span<const Column> columns,
                                std::span<const std::string> modules) const;

  // For each of `rows`, up to three metrics that raise its risk, the strongest first. It costs
  // about as much as scoring each of them once per column.
  absl::StatusOr<std::vector<std::vector<Reason>>> Explain(std::span<const Column> columns,
                                                           std::span<const Row> rows) const;

  // What Score weighs on a later release; see next_release.h. It has no rows if Score would use the
  // metrics alone.
  absl::StatusOr<Matrix> ReleaseSignals(std::span<const Column> columns,
                                        std::span<const std::string> modules) const;

 private:
  RiskModel() = default;

  RiskMethod method_;
  std::vector<Column> columns_;
  std::optional<size_t> size_column_;
  std::unique_ptr<Model> model_;
};

}  // namespace faultgrid
