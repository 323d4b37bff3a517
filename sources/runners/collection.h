#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "sources/coverage/recording.h"

namespace faultgrid {

struct TestCommand {
  // Not empty.
  std::vector<std::string> words;
  // For each test. One that passes it has failed.
  absl::Duration time_limit = absl::Seconds(60);
  // It must be of the compiler's version.
  std::string gcov = "gcov";
  // Told how many of how many tests are done, where that is known.
  std::function<void(size_t, size_t)> on_progress = [](size_t, size_t) {};
};

// Runs CTest, a GoogleTest program, or any command that runs pytest, and records each test's
// outcome and coverage. `root` holds the sources. All that it writes is in a scratch folder.
absl::StatusOr<Recording> CollectCoverage(const TestCommand& command,
                                          const std::filesystem::path& root);

}  // namespace faultgrid
