#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/packed_table.h"

namespace faultgrid {

struct GridOptions {
  std::string learners = "all";
  // A rule, a count, or both, as in "dealt:5".
  std::string folds = "grouped";
  uint32_t repeats = 1;
  uint64_t seed = 1;
  bool skip_meta_features = false;
};

struct GridRequest {
  v1::JobSpec spec;
  Blobs blobs;
};

absl::StatusOr<v1::Folds> ParseFolds(const GridOptions& options);

// Reads the tables, in parallel. One that cannot be read is listed in the spec as unreadable.
// InvalidArgument if the options are bad, which is found out first.
absl::StatusOr<GridRequest> MakeGridRequest(const std::vector<TableSource>& tables,
                                            const GridOptions& options);

}  // namespace faultgrid
