#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// InvalidArgument unless `--save` may write there: the folder exists, and the file is new, empty,
// or one that faultgrid saved. A slip of the hand must not cost a table.
absl::Status CheckSaveTarget(const std::filesystem::path& path);

// Checks the target and writes it.
absl::Status SaveFile(const std::filesystem::path& path, absl::string_view bytes);

}  // namespace faultgrid
