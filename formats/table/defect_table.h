#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/column.h"

namespace faultgrid {

// What the user, or a manifest, says about a table. Whatever is left empty is found by the reader.
struct TableOptions {
  // The name of the label column.
  std::string label;
  // The label value that means defective, or ">0" for a count.
  std::string positive;
  // The name of the column that names each row's module.
  std::string module;
  // Columns to leave out. A name covers every column that bears it.
  std::vector<std::string> ignore;
  // Columns to use although they look like an id or a copy of the label.
  std::vector<std::string> keep;
  // Leave out only the label and `ignore`, as a manifest asks.
  bool ignore_is_complete = false;
};

// A table of module metrics, with both classes present.
struct DefectTable {
  std::vector<Column> predictors;
  // Per row, kClean or kDefective.
  std::vector<int> labels;
  // Per row, its number among the file's data rows, from 1. Rows without a label leave gaps.
  std::vector<Row> row_numbers;
  // Per row; empty if no column names the modules.
  std::vector<std::string> modules;
  // One short sentence for each thing that the reader decided by itself.
  std::vector<std::string> notes;
};

// Reads CSV, TSV or ARFF. An error is InvalidArgument and has the form
// "<file_name>:<line>: <problem>; <remedy>".
absl::StatusOr<DefectTable> ReadDefectTable(absl::string_view bytes, const std::string& file_name,
                                            const TableOptions& options);

}  // namespace faultgrid
