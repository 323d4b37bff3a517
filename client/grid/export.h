#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "client/client.h"

namespace faultgrid {

// Writes the files that docs/grid.md lists into `folder`, replacing those of an earlier export.
absl::Status ExportGrid(Client& client, const v1::JobAnswer& answer,
                        const std::filesystem::path& folder);

}  // namespace faultgrid
