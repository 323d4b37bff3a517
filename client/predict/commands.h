#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/grid/request.h"

namespace faultgrid {

struct PredictCommand {
  // What to train on or, with `model`, what to rank.
  std::optional<std::filesystem::path> path;
  std::optional<std::filesystem::path> on;
  std::optional<std::filesystem::path> model;
  TableOptions table;
  std::optional<std::string> size;
  std::string method = "auto";
  // Its folds and its seed.
  GridOptions grid;
  bool per_line = false;
  JobOptions job;
};

struct PredictStudyCommand {
  std::vector<std::filesystem::path> paths;
  std::optional<std::filesystem::path> pairs;
  TableOptions tables;
  std::optional<std::string> size;
  GridOptions grid;
  JobOptions job;
};

void Define(Options options, PredictCommand& command);
void Define(Options options, PredictStudyCommand& command);

absl::Status Run(const PredictCommand& command);
absl::Status Run(const PredictStudyCommand& command);

// As Run, but trains on `table` whatever the command's path.
absl::Status RunPredict(const TableSource& table, const PredictCommand& command);

// --size.
Option AddSize(Options options, std::optional<std::string>& size);

}  // namespace faultgrid
