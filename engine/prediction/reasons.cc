#include "engine/prediction/reasons.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "base/status_macros.h"

namespace faultgrid {
namespace {

constexpr size_t kMostReasons = 3;
// Rows are explained in blocks, so that memory does not grow with the table.
constexpr size_t kBlockRows = 8192;

absl::StatusOr<Matrix> ContributionsOf(const Model& model, std::span<const Column> columns,
                                       std::span<const Row> rows, std::span<const double> typical) {
  if (std::optional<Matrix> own = model.Contributions(columns, rows)) return *std::move(own);

  std::vector<Column> block;
  for (const Column& column : columns) block.push_back(column.OfRows(rows));
  const std::vector<Row> all = FirstRows(rows.size());
  ASSIGN_OR_RETURN(const Probabilities with, model.Predict(block, all));
  Matrix contributions(rows.size(), columns.size());
  for (size_t j = 0; j < block.size(); ++j) {
    std::vector<double> values =
        std::exchange(block[j].values, std::vector(all.size(), typical[j]));
    ASSIGN_OR_RETURN(const Probabilities without, model.Predict(block, all));
    for (const Row i : all) contributions[i][j] = with[i][kDefective] - without[i][kDefective];
    block[j].values = std::move(values);
  }
  return contributions;
}

Reasons Strongest(std::span<const double> contributions) {
  constexpr double kNegligible = 1e-6;
  Reasons reasons;
  for (uint32_t j = 0; j < contributions.size(); ++j) {
    if (contributions[j] > kNegligible) reasons.push_back(j);
  }
  std::ranges::stable_sort(reasons, std::greater(), [&](uint32_t j) { return contributions[j]; });
  return {reasons.begin(), reasons.begin() + std::min(reasons.size(), kMostReasons)};
}

}  // namespace

std::vector<double> TypicalValues(std::span<const Column> columns) {
  std::vector<double> typical;
  for (const Column& column : columns) {
    std::vector<double> known = column.values;
    std::erase_if(known, IsMissing);
    if (known.empty()) {
      typical.push_back(kMissing);
    } else if (column.nominal()) {
      std::vector<size_t> counts(column.categories.size());
      for (const double category : known) ++counts[static_cast<size_t>(category)];
      typical.push_back(std::ranges::max_element(counts) - counts.begin());
    } else {
      const auto median = known.begin() + std::ssize(known) / 2;
      std::ranges::nth_element(known, median);
      typical.push_back(*median);
    }
  }
  return typical;
}

absl::StatusOr<std::vector<Reasons>> FindReasons(const Model& model,
                                                 std::span<const Column> columns,
                                                 std::span<const double> typical) {
  const std::vector<Row> rows = FirstRows(columns.front().values.size());
  std::vector<Reasons> reasons;
  while (reasons.size() < rows.size()) {
    const std::span<const Row> block =
        std::span(rows).subspan(reasons.size(), std::min(kBlockRows, rows.size() - reasons.size()));
    ASSIGN_OR_RETURN(const Matrix contributions, ContributionsOf(model, columns, block, typical));
    for (size_t i = 0; i < block.size(); ++i) reasons.push_back(Strongest(contributions[i]));
  }
  return reasons;
}

}  // namespace faultgrid
