#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/column.h"

namespace faultgrid {

// The two classes of a defect table.
inline constexpr int kClean = 0;
inline constexpr int kDefective = 1;

// A column with each value replaced by its place among the column's distinct values.
struct RankedColumn {
  // The distinct known values, rising.
  std::vector<double> levels;
  // Per row, an index into `levels`, or missing_rank().
  std::vector<uint32_t> ranks;
  bool has_missing = false;

  uint32_t missing_rank() const { return static_cast<uint32_t>(levels.size()); }
};

RankedColumn RankColumn(std::span<const double> values);

// Rows that agree in every column, whatever their labels, share a pattern.
struct Patterns {
  // Per row. Patterns are numbered in order of first appearance.
  std::vector<uint32_t> of_row;
  // Per pattern.
  std::vector<Row> first_row;

  size_t size() const { return first_row.size(); }
};

// A labelled table, with the indexes that all folds and learners share. Immutable.
class Dataset {
 public:
  // InvalidArgument unless there is a row and a column, all columns are as long as `labels`, every
  // value is one that Column allows, and every label is in [0, classes) with classes >= 2.
  static absl::StatusOr<Dataset> Create(std::vector<Column> columns, std::vector<int> labels,
                                        int classes);

  size_t rows() const { return labels_.size(); }
  int classes() const { return classes_; }
  std::span<const Column> columns() const { return columns_; }
  std::span<const int> labels() const { return labels_; }
  const RankedColumn& ranked(size_t column) const { return ranked_[column]; }
  const Patterns& patterns() const { return patterns_; }

  std::vector<Row> AllRows() const { return FirstRows(rows()); }

 private:
  Dataset(std::vector<Column> columns, std::vector<int> labels, int classes);

  std::vector<Column> columns_;
  std::vector<int> labels_;
  int classes_;
  std::vector<RankedColumn> ranked_;
  Patterns patterns_;
};

// A row that stands for `count` rows with its pattern and its label.
struct CountedRow {
  Row row;
  uint32_t count;
};

// Merges the repeats among `rows`, in order of first appearance.
std::vector<CountedRow> MergeRepeats(const Dataset& data, std::span<const Row> rows);

}  // namespace faultgrid
