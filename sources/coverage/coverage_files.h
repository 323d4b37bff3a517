#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "sources/coverage/recording.h"

namespace faultgrid {

// Reads the files and folders of one test run, and tells their formats by their content.
absl::StatusOr<Recording> ReadCoverageFiles(const std::vector<std::filesystem::path>& paths);

}  // namespace faultgrid
