#pragma once

#include <filesystem>
#include <optional>

#include "absl/status/status.h"

namespace faultgrid {

// Starts a coordinator for `store` that exits by itself when it is idle, and waits until it
// listens. Also succeeds if another process was quicker to start one.
absl::Status StartLocalCoordinator(const std::filesystem::path& store, std::optional<int> workers);

// AlreadyExists if a coordinator on this host holds `store`, and OK if none does.
absl::Status CheckStoreFree(const std::filesystem::path& store);

// Waits until no coordinator holds `store`.
absl::Status AwaitStoreFree(const std::filesystem::path& store);

}  // namespace faultgrid
