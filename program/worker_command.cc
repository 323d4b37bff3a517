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
                                    coordinator.access_file
                                        ? "--access=" + coordinator.access_file->string()
                                        : "--store=" + coordinator.store.string(),
                                    "--task-time=" + absl::FormatDuration(options.task_time),
                                    absl::StrCat("--task-memory=", options.task_memory_bytes),
                                    "--patience=" + absl::FormatDuration(options.patience)};
  };
  return {PoolSize(options), arguments("member"), arguments("standby")};
}

absl::Status Run(const WorkerCommand& command) {
  if (command.role != WorkerCommand::Role::kPool) {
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
