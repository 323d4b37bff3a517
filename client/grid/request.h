#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/client.h"
#include "client/packed_table.h"

namespace faultgrid {

struct GridRequest {
  v1::JobSpec spec;
  Blobs blobs;
};

// Reads the tables, in parallel. One that cannot be read is listed in the spec as unreadable.
// InvalidArgument if the options are bad, which is found out first.
absl::StatusOr<GridRequest> MakeGridRequest(const std::vector<TableSource>& tables,
                                            const GridOptions& options);

}  // namespace faultgrid
