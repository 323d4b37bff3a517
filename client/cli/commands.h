#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"

// The commands that belong to no one kind of job. Like every command, each is a struct of what it
// was asked to do, a Define that gives its options, and a Run. Run writes results to standard
// output and messages to standard error; InvalidArgument and NotFound mean wrong usage or bad
// input.

namespace faultgrid {

struct DemoCommand {
  // Where to write the examples.
  std::optional<std::filesystem::path> save_folder;
  JobOptions job;
};

struct JobsCommand {
  enum class Action { kList, kShow, kWatch, kCancel, kResults, kDelete };

  Action action = Action::kList;
  uint64_t id = 0;
  Endpoint endpoint;
  AnswerOutput output;
};

struct StatusCommand {
  Endpoint endpoint;
  AnswerOutput output;
};

struct StopCommand {
  Endpoint endpoint;
};

struct FetchDataCommand {
  std::filesystem::path folder = "defects";
  std::optional<std::string> mirror;
  std::vector<std::string> only;
};

void Define(Options options, DemoCommand& command);
void Define(Options options, JobsCommand& command);
void Define(Options options, StatusCommand& command);
void Define(Options options, StopCommand& command);
void Define(Options options, FetchDataCommand& command);

absl::Status Run(const DemoCommand& command);
absl::Status Run(const JobsCommand& command);
absl::Status Run(const StatusCommand& command);
absl::Status Run(const StopCommand& command);
absl::Status Run(const FetchDataCommand& command);

}  // namespace faultgrid
