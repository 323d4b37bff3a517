#pragma once

#include <filesystem>

#include "absl/status/status.h"

namespace faultgrid {

// Marks `folder` as a store of this format if it is none yet. FailedPrecondition if it holds a
// store that this build cannot read. The mark is a plain file, because merely opening a RocksDB
// database writes to it.
absl::Status ClaimStoreFormat(const std::filesystem::path& folder);

// Where a store keeps its RocksDB database.
inline std::filesystem::path DatabaseFolder(const std::filesystem::path& store) {
  return store / "db";
}

}  // namespace faultgrid
