#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/column.h"
#include "formats/table/table_options.h"

namespace faultgrid {

// A table of module metrics, with both classes present. All its text is valid UTF-8.
struct DefectTable {
  // At least one, and no two of the same name.
  std::vector<Column> predictors;
  // Per row, kClean or kDefective.
  std::vector<int> labels;
  // Per row, its number of defects: 0 if clean, and 1 if the label only says yes.
  std::vector<double> defects;
  // Per row, its number among the file's data rows, from 1. Rows without a label leave gaps.
  std::vector<Row> row_numbers;
  // Per row; empty if no column names the modules.
  std::vector<std::string> modules;
  KeyColumns keys;
  // One short sentence for each thing that the reader decided by itself.
  std::vector<std::string> notes;
};

// Reads CSV, TSV or ARFF. An error is InvalidArgument and has the form
// "<file_name>:<line>: <problem>; <remedy>".
absl::StatusOr<DefectTable> ReadDefectTable(absl::string_view bytes, const std::string& file_name,
                                            const TableOptions& options);

}  // namespace faultgrid
