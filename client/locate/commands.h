#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "engine/localization/ranking.h"
#include "sources/coverage/recording.h"
#include "sources/runners/collection.h"

namespace faultgrid {

struct LocateCommand {
  // Either these, or the words of `tests`.
  std::vector<std::filesystem::path> paths;
  TestCommand tests;
  std::string method = "auto";
  std::optional<std::filesystem::path> triggers;
  Granularity granularity = Granularity::kLine;
  RunFilter filter;
  JobOptions job;
};

struct LocateStudyCommand {
  std::vector<std::filesystem::path> paths;
  // Empty for all.
  std::vector<std::string> methods;
  bool built_in_weights = false;
  JobOptions job;
};

void Define(Options options, LocateCommand& command);
void Define(Options options, LocateStudyCommand& command);

absl::Status Run(const LocateCommand& command);
absl::Status Run(const LocateStudyCommand& command);

// For `demo`: builds examples/shop in a scratch folder, and locates its faults.
absl::Status ShowLocate(const JobOptions& job);

}  // namespace faultgrid
