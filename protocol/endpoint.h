#pragma once

#include <filesystem>
#include <optional>

namespace faultgrid {

// Where a coordinator is.
struct Endpoint {
  // Reached through its socket, unless there is an access file.
  std::filesystem::path store;
  std::optional<std::filesystem::path> access_file;
};

}  // namespace faultgrid
