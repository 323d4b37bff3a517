#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/grid/request.h"

namespace faultgrid {

struct RecommendCommand {
  std::filesystem::path path;
  TableOptions table;
  std::optional<std::string> meta_base;
  // Empty for all.
  std::vector<std::string> methods;
  uint64_t seed = 1;
  JobOptions job;
};

struct RecommendStudyCommand {
  std::vector<std::filesystem::path> paths;
  TableOptions tables;
  GridOptions grid;
  std::optional<std::string> meta_base;
  JobOptions job;
};

struct MetaBaseCommand {
  enum class Action { kList, kShow, kCopy, kAdd, kDelete };

  Action action = Action::kList;
  std::string name;
  std::string scores_file;
  Endpoint endpoint;
  AnswerOutput output;
};

void Define(Options options, RecommendCommand& command);
void Define(Options options, RecommendStudyCommand& command);
void Define(Options options, MetaBaseCommand& command);

absl::Status Run(const RecommendCommand& command);
absl::Status Run(const RecommendStudyCommand& command);
absl::Status Run(const MetaBaseCommand& command);

// As Run, but on `table` whatever the command's path.
absl::Status RunRecommend(const TableSource& source, const RecommendCommand& command);

}  // namespace faultgrid
