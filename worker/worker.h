#pragma once

#include <cstdint>

#include "absl/time/time.h"
#include "protocol/endpoint.h"

namespace faultgrid {

struct WorkerOptions {
  Endpoint coordinator;
  // A task that passes either limit fails.
  absl::Duration task_time;
  uint64_t task_memory_bytes;
  // How long to go without a coordinator.
  absl::Duration patience;
  // See WorkerHello.standby.
  bool standby = false;
};

// Makes this process a worker that runs one task at a time. It waits for its coordinator, and
// reconnects. It exits with 0 on SIGINT or SIGTERM, after handing in what it has finished; with
// kExitTryAgain to be rid of a task that was cancelled or passed a limit; and with 1 if the
// coordinator refuses it or stays away.
[[noreturn]] void RunWorker(const WorkerOptions& options);

}  // namespace faultgrid
