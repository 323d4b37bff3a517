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
};

// Reads `column` as labels. With `positive` empty, it must hold counts or words like yes and no.
absl::StatusOr<Labels> ReadLabels(const RawTable& table, size_t column,
                                  const std::string& positive);

// Reads the column that `options` names, or else the one that is beyond doubt the label. Fails
// unless both classes occur.
absl::StatusOr<Labels> FindLabels(const RawTable& table, const TableOptions& options);

}  // namespace faultgrid
