#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/column.h"
#include "formats/table/table_options.h"

namespace faultgrid {

// Every data row of a file, in order, as a trained model needs it.
struct TableToScore {
  // The training columns in their order, with their names, kinds and categories.
  std::vector<Column> predictors;
  // Per row; empty if no column names the modules.
  std::vector<std::string> modules;
  // Per row, its number of defects (1 for a yes), or kMissing. Empty if no row has a label. All
  // labelled rows may be of one class. Nothing else in the table depends on the labels.
  std::vector<double> defects;
  // One short sentence for each thing that the reader decided by itself.
  std::vector<std::string> notes;

  size_t rows() const { return predictors.front().values.size(); }
};

// Reads CSV, TSV or ARFF. `trained` and `keys` are those of the training DefectTable; the values in
// `trained` are not looked at. Columns are found by name, and other columns are skipped. Errors are
// as ReadDefectTable's, but labels that cannot be read cost only a note.
absl::StatusOr<TableToScore> ReadTableToScore(absl::string_view bytes, const std::string& file_name,
                                              std::span<const Column> trained,
                                              const KeyColumns& keys);

}  // namespace faultgrid
