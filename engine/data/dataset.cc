#include "engine/data/dataset.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"

namespace faultgrid {
namespace {

absl::Status CheckColumn(const Column& column, size_t rows) {
  if (column.values.size() != rows) {
    return absl::InvalidArgumentError(absl::StrCat(
        "column '", column.name, "' has ", column.values.size(), " values for ", rows, " rows"));
  }
  if (!std::ranges::all_of(column.values, [&](double value) { return column.Allows(value); })) {
    return absl::InvalidArgumentError(absl::StrCat(
        "column '", column.name, "' has a value that is infinite or none of its categories"));
  }
  return absl::OkStatus();
}

Patterns FindPatterns(std::span<const RankedColumn> columns, size_t rows) {
  std::vector<uint64_t> hashes(rows);
  for (const RankedColumn& column : columns) {
    for (Row row = 0; row < rows; ++row) {
      hashes[row] = Random(hashes[row] ^ column.ranks[row]).Next();
    }
  }
  const auto hash = [&](Row row) { return hashes[row]; };
  const auto equal = [&](Row a, Row b) {
    return hashes[a] == hashes[b] && std::ranges::all_of(columns, [&](const RankedColumn& column) {
             return column.ranks[a] == column.ranks[b];
           });
  };
  absl::flat_hash_map<Row, uint32_t, decltype(hash), decltype(equal)> seen(rows, hash, equal);

  Patterns patterns;
  patterns.of_row.reserve(rows);
  for (Row row = 0; row < rows; ++row) {
    const auto [entry, is_new] = seen.try_emplace(row, patterns.size());
    if (is_new) patterns.first_row.push_back(row);
    patterns.of_row.push_back(entry->second);
  }
  return patterns;
}

}  // namespace

RankedColumn RankColumn(std::span<const double> values) {
  // Metrics repeat a lot, so only the distinct values are sorted.
  constexpr uint32_t kMissingId = 0;
  absl::flat_hash_map<uint64_t, uint32_t> ids;
  std::vector<std::pair<double, uint32_t>> distinct;
  RankedColumn column;
  column.ranks.resize(values.size(), kMissingId);
  for (size_t row = 0; row < values.size(); ++row) {
    if (IsMissing(values[row])) {
      column.has_missing = true;
      continue;
    }
    const double value = values[row] + 0.0;  // Turns -0 into 0.
    const auto [entry, is_new] = ids.try_emplace(std::bit_cast<uint64_t>(value), ids.size() + 1);
    if (is_new) distinct.emplace_back(value, entry->second);
    column.ranks[row] = entry->second;
  }

  std::ranges::sort(distinct);
  std::vector<uint32_t> rank_of_id(distinct.size() + 1);
  column.levels.reserve(distinct.size());
  for (const auto& [value, id] : distinct) {
    rank_of_id[id] = column.levels.size();
    column.levels.push_back(value);
  }
  rank_of_id[kMissingId] = column.missing_rank();
  for (uint32_t& rank : column.ranks) rank = rank_of_id[rank];
  return column;
}

absl::StatusOr<Dataset> Dataset::Create(std::vector<Column> columns, std::vector<int> labels,
                                        int classes) {
  if (labels.empty() || columns.empty()) {
    return absl::InvalidArgumentError("a table needs at least one row and one predictor");
  }
  if (classes < 2 ||
      !std::ranges::all_of(labels, [&](int label) { return label >= 0 && label < classes; })) {
    return absl::InvalidArgumentError("every label must be one of at least two classes");
  }
  for (const Column& column : columns) RETURN_IF_ERROR(CheckColumn(column, labels.size()));
  return Dataset(std::move(columns), std::move(labels), classes);
}

Dataset::Dataset(std::vector<Column> columns, std::vector<int> labels, int classes)
    : columns_(std::move(columns)), labels_(std::move(labels)), classes_(classes) {
  ranked_.reserve(columns_.size());
  for (const Column& column : columns_) ranked_.push_back(RankColumn(column.values));
  patterns_ = FindPatterns(ranked_, rows());
}

std::vector<CountedRow> MergeRepeats(const Dataset& data, std::span<const Row> rows) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  const size_t classes = data.classes();
  std::vector<uint32_t> places(data.patterns().size() * classes, kUnseen);
  std::vector<CountedRow> merged;
  for (const Row row : rows) {
    uint32_t& place = places[data.patterns().of_row[row] * classes + data.labels()[row]];
    if (place == kUnseen) {
      place = merged.size();
      merged.push_back({.row = row, .count = 0});
    }
    ++merged[place].count;
  }
  return merged;
}

}  // namespace faultgrid
