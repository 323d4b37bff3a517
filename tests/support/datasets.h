#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "engine/data/dataset.h"
#include "tests/support/status.h"

namespace faultgrid {

// Numeric columns, given row by row.
inline std::vector<Column> ColumnsOf(const std::vector<std::vector<double>>& rows) {
  std::vector<Column> columns(rows.front().size());
  for (size_t j = 0; j < columns.size(); ++j) {
    columns[j].name = std::to_string(j);
    for (const std::vector<double>& row : rows) columns[j].values.push_back(row[j]);
  }
  return columns;
}

inline Dataset DatasetOf(const std::vector<std::vector<double>>& rows, std::vector<int> labels) {
  const int classes = std::max(2, std::ranges::max(labels) + 1);
  return Must(Dataset::Create(ColumnsOf(rows), std::move(labels), classes));
}

struct RandomTable {
  size_t rows = 120;
  size_t numeric_columns = 5;
  size_t nominal_columns = 0;
  int classes = 2;
  double missing_share = 0;
  // The share of rows that copy an earlier row's values, though not always its label.
  double repeated_share = 0;
  uint64_t seed = 1;
};

// A table whose columns each say something, noisily, about the label.
inline Dataset RandomDataset(const RandomTable& table) {
  Random random(table.seed);
  std::vector<Column> columns(table.numeric_columns + table.nominal_columns);
  for (size_t j = 0; j < columns.size(); ++j) {
    columns[j].name = std::to_string(j);
    if (j >= table.numeric_columns) columns[j].categories = {"a", "b", "c"};
  }
  std::vector<int> labels;
  for (Row row = 0; row < table.rows; ++row) {
    int label = static_cast<int>(random.Below(table.classes));
    const bool repeats = row > 0 && random.Uniform() < table.repeated_share;
    const Row original = random.Below(std::max<Row>(row, 1));
    if (repeats && random.Uniform() < 0.8) label = labels[original];
    labels.push_back(label);
    for (size_t j = 0; j < columns.size(); ++j) {
      const double signal = static_cast<double>((label + j) % table.classes);
      const double noisy = signal + 1.5 * (random.Uniform() + random.Uniform());
      double value =
          columns[j].nominal() ? std::fmod(std::floor(noisy), 3) : std::round(noisy * 20);
      if (random.Uniform() < table.missing_share) value = kMissing;
      columns[j].values.push_back(repeats ? columns[j].values[original] : value);
    }
  }
  return Must(Dataset::Create(std::move(columns), std::move(labels), table.classes));
}

}  // namespace faultgrid
