#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "formats/table/raw_table.h"
#include "formats/table/table_options.h"

namespace faultgrid {

inline constexpr int kUnlabelled = -1;

struct Labels {
  size_t column = 0;
  // Per row: kClean, kDefective or kUnlabelled.
  std::vector<int> of_row;
  // Which values mean what, as in "'Y' is defective, 'N' is clean".
  std::string meaning;
  bool are_counts = false;
};

// Whether two values differ only in spelling, like 1 and 1.0, or Y and true.
bool MeanTheSame(absl::string_view a, absl::string_view b);

// Whether the column's name, or words such as buggy and clean, mark it as a label.
bool MayBeLabel(const RawColumn& column);

// Reads `column` as labels. With `positive` empty, it must hold counts or words like yes and no.
absl::StatusOr<Labels> ReadLabels(const RawTable& table, size_t column,
                                  const std::string& positive);

// Reads the column that `options` names, or else the one that is beyond doubt the label. Fails
// unless both classes occur.
absl::StatusOr<Labels> FindLabels(const RawTable& table, const TableOptions& options);

// Per row: its count of defects, 1 for a yes, or kMissing.
std::vector<double> CountDefects(const RawTable& table, const Labels& labels);

}  // namespace faultgrid
