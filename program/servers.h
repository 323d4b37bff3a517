#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/cli/common_options.h"

// The commands that run until they are stopped.

namespace faultgrid {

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
  // For a member or a standby, the process of its pool.
  int parent = 0;
  Endpoint endpoint;
  PoolOptions pool;
};

void AddPoolOptions(Options options, PoolOptions& pool, int min_threads);

void Define(Options options, ServeCommand& command);
void Define(Options options, WorkerCommand& command);

absl::Status Run(const ServeCommand& command);
absl::Status Run(const WorkerCommand& command);

}  // namespace faultgrid
