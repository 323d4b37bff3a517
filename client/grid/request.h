#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"
#include "client/client.h"
#include "formats/table/defect_table.h"

namespace faultgrid {

// A table that is yet to be read.
struct TableSource {
  std::string name;
  std::string family;
  // Any thread may call it.
  std::function<absl::StatusOr<DefectTable>()> read;
};

struct GridRequest {
  v1::JobSpec spec;
  Blobs blobs;
};

// Reads the tables, in parallel. One that cannot be read is listed in the spec as unreadable.
// InvalidArgument if the options are bad, which is found out first.
absl::StatusOr<GridRequest> MakeGridRequest(const std::vector<TableSource>& tables,
                                            const GridOptions& options);

}  // namespace faultgrid
