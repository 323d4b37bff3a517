#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// What another program's learner reached on a table.
struct OutsideScore {
  std::string table;
  std::string learner;
  double auc = 0;
  double balance = 0;
  // In the file, for messages.
  size_t line = 0;
};

// Reads CSV, TSV or ARFF with the columns table, learner, auc and balance, and skips any others.
// Scores lie between 0 and 1, and no learner has two on one table.
absl::StatusOr<std::vector<OutsideScore>> ReadOutsideScores(absl::string_view bytes,
                                                            const std::string& file_name);

}  // namespace faultgrid
