#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "sources/runners/collection.h"

// The runners behind CollectCoverage. Each may write to the empty folder `scratch`.

namespace faultgrid {

absl::StatusOr<Recording> RunPytest(const TestCommand& command, const std::filesystem::path& root,
                                    const std::filesystem::path& scratch);
absl::StatusOr<Recording> RunCtest(const TestCommand& command,
                                   const std::filesystem::path& scratch);
absl::StatusOr<Recording> RunGoogleTest(const TestCommand& command,
                                        const std::filesystem::path& scratch);

// InvalidArgument, with the last lines of a program's `output` after the problem.
absl::Status RunnerError(absl::string_view problem, const std::filesystem::path& output);

absl::Status WriteScratchFile(const std::filesystem::path& path, absl::string_view bytes);

}  // namespace faultgrid
