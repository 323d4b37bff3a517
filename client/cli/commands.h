#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "formats/output/sheet.h"
#include "formats/table/defect_table.h"
#include "protocol/endpoint.h"

namespace faultgrid {

// What each command was asked to do. Its Run writes results to standard output and messages to
// standard error. InvalidArgument and NotFound mean wrong usage or bad input.

// How a job's answer is shown.
struct AnswerOutput {
  SheetFormat format = SheetFormat::kTable;
  // Where to write everything that others need to check or extend it.
  std::optional<std::filesystem::path> export_folder;
};

// How a job is run.
struct JobOptions {
  Endpoint endpoint;
  std::optional<int> threads;
  // Print the job's id and leave it running.
  bool detach = false;
  AnswerOutput output;
};

struct GridOptions {
  std::string learners = "all";
  // A rule, a count, or both, as in "dealt:5".
  std::string folds = "grouped";
  uint32_t repeats = 1;
  uint64_t seed = 1;
  bool skip_meta_features = false;
};

struct GridCommand {
  std::vector<std::filesystem::path> paths;
  TableOptions tables;
  GridOptions grid;
  JobOptions job;
};

struct DemoCommand {
  // Where to write the example tables.
  std::optional<std::filesystem::path> save_folder;
  JobOptions job;
};

struct JobsCommand {
  enum class Action { kList, kShow, kWatch, kCancel, kResults, kDelete };

  Action action = Action::kList;
  uint64_t id = 0;
  // 0 lists all.
  size_t top = 20;
  Endpoint endpoint;
  AnswerOutput output;
};

struct StatusCommand {
  Endpoint endpoint;
  SheetFormat format = SheetFormat::kTable;
};

struct StopCommand {
  Endpoint endpoint;
};

struct FetchDataCommand {
  std::filesystem::path folder = "defects";
  std::optional<std::string> mirror;
  std::vector<std::string> only;
};

// The worker processes of `serve` or `worker`.
struct PoolOptions {
  // By default, one for each CPU.
  std::optional<int> threads;
  absl::Duration task_time = absl::Hours(24);
  uint64_t task_memory_bytes = uint64_t{8} << 30;
  // How long a worker goes without a coordinator.
  absl::Duration patience = absl::Minutes(30);
};

struct ServeCommand {
  std::filesystem::path store;
  // By default, loopback on the port of the last run, or a free one.
  std::optional<std::string> listen;
  // Where to write the access file. By default, in the store.
  std::optional<std::filesystem::path> access_file;
  PoolOptions pool;
  // A command has started it: no TCP, a log in the store, and an exit when idle.
  bool on_demand = false;
};

struct WorkerCommand {
  // Which process this is. A user's `worker` keeps a pool of the other two.
  enum class Role { kPool, kMember, kStandby };

  Role role = Role::kPool;
  Endpoint endpoint;
  PoolOptions pool;
};

using Command = std::variant<GridCommand, DemoCommand, JobsCommand, StatusCommand, StopCommand,
                             FetchDataCommand, ServeCommand, WorkerCommand>;

// program/ runs the other two, as only it sees the coordinator and the worker.
absl::Status Run(const GridCommand& command);
absl::Status Run(const DemoCommand& command);
absl::Status Run(const JobsCommand& command);
absl::Status Run(const StatusCommand& command);
absl::Status Run(const StopCommand& command);
absl::Status Run(const FetchDataCommand& command);

}  // namespace faultgrid
