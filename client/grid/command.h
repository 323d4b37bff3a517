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

// Says what the reader decided about a job's tables. InvalidArgument if none could be read.
absl::Status TellOfTables(const google::protobuf::RepeatedPtrField<v1::TableInfo>& tables,
                          const google::protobuf::RepeatedPtrField<std::string>& errors,
                          const JobOptions& job);

Option AddFolds(Options options, GridOptions& grid);
// --learners, --folds and --seed.
void AddGridOptions(Options options, GridOptions& grid);
// --save must have been defined.
void AddExtend(Options options, AnswerOutput& output);
Option AddExport(Options options, AnswerOutput& output);

}  // namespace faultgrid
