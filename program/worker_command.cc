#include <unistd.h>

#include <limits>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "program/pool.h"
#include "program/servers.h"
#include "system/interrupt.h"
#include "system/process.h"
#include "worker/worker.h"

namespace faultgrid {
namespace {

// Enough for a worker to notice the signal and hand in its results.
constexpr absl::Duration kDrainTime = absl::Seconds(5);

}  // namespace

int PoolSize(const PoolOptions& options) { return options.threads.value_or(UsableCpus()); }

WorkerPool MakePool(const Endpoint& coordinator, const PoolOptions& options) {
  const auto arguments = [&](const char* role) {
    return std::vector<std::string>{"worker",
                                    absl::StrCat("--role=", role),
                                    absl::StrCat("--parent=", getpid()),
                                    coordinator.access_file
                                        ? "--access=" + coordinator.access_file->string()
                                        : "--store=" + coordinator.store.string(),
                                    "--task-time=" + absl::FormatDuration(options.task_time),
                                    absl::StrCat("--task-memory=", options.task_memory_bytes),
                                    "--patience=" + absl::FormatDuration(options.patience)};
  };
  return {PoolSize(options), arguments("member"), arguments("standby")};
}

void AddPoolOptions(Options options, PoolOptions& pool, int min_threads) {
  options.Number("--threads", pool.threads, min_threads, kMaxThreads,
                 "Worker processes on this machine (one for each CPU)");
  options.Duration("--task-time", pool.task_time, "Fail a task that runs longer");
  options.Bytes("--task-memory", pool.task_memory_bytes, "Fail a task that needs more (8G)");
}

void Define(Options options, WorkerCommand& command) {
  using Role = WorkerCommand::Role;
  AddEndpoint(options, command.endpoint);
  AddPoolOptions(options, command.pool, /*min_threads=*/1);
  options.Duration("--patience", command.pool.patience, "Exit after so long without a coordinator");
  options
      .Choice("--role", command.role, {{"member", Role::kMember}, {"standby", Role::kStandby}}, "")
      .Hidden();
  options.Number("--parent", command.parent, 1, std::numeric_limits<int>::max(), "").Hidden();
}

absl::Status Run(const WorkerCommand& command) {
  if (command.role != WorkerCommand::Role::kPool) {
    if (!EndWithParent(command.parent)) return absl::OkStatus();
    RunWorker({.coordinator = command.endpoint,
               .task_time = command.pool.task_time,
               .task_memory_bytes = command.pool.task_memory_bytes,
               .patience = command.pool.patience,
               .standby = command.role == WorkerCommand::Role::kStandby});
  }
  CatchInterrupts();
  WorkerPool pool = MakePool(command.endpoint, command.pool);
  do {
    RETURN_IF_ERROR(pool.Tend());
  } while (SleepUnlessInterrupted(kTendPeriod));
  pool.Stop(kDrainTime);
  return absl::OkStatus();
}

}  // namespace faultgrid
