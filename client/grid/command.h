#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/grid/request.h"

namespace faultgrid {

struct GridCommand {
  std::vector<std::filesystem::path> paths;
  TableOptions tables;
  GridOptions grid;
  JobOptions job;
};

void Define(Options options, GridCommand& command);
absl::Status Run(const GridCommand& command);

absl::Status RunGrid(const std::vector<TableSource>& tables, const GridOptions& grid,
                     const JobOptions& job);

// --learners, --folds and --seed.
void AddGridOptions(Options options, GridOptions& grid);
Option AddExport(Options options, AnswerOutput& output);

}  // namespace faultgrid
