#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// The list of pairs that a folder of tables may hold.
inline constexpr char kPairsFileName[] = "next-release.tsv";

// The names of a table to train on and of a later release to score.
struct TablePair {
  std::string train;
  std::string score;
  // In the file, for messages.
  size_t line = 0;
};

// Reads a TSV file with the columns `train` and `score`, and at least one row. Other columns are
// skipped.
absl::StatusOr<std::vector<TablePair>> ReadPairs(absl::string_view bytes,
                                                 const std::string& file_name);

}  // namespace faultgrid
