#pragma once

#include <filesystem>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "formats/text/line_reader.h"

// Files that may be compressed with gzip, xz or zstd.

namespace faultgrid {

absl::StatusOr<LineReader> OpenFile(const std::filesystem::path& path);

// Visits each regular file in a tar archive, with its path there. Nothing is written to disk.
absl::Status ForEachInArchive(
    const std::filesystem::path& path,
    absl::FunctionRef<absl::Status(const std::filesystem::path&, LineReader)> visit);

}  // namespace faultgrid
