#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace faultgrid {

// Keeps some worker processes running, and one on standby beside them, so that a short job never
// waits for a long one's tasks. Use it from the main thread: the workers end with their parent.
class WorkerPool {
 public:
  // The arguments are those that make this program a worker, or a standby worker.
  WorkerPool(int size, const std::vector<std::string>& arguments,
             const std::vector<std::string>& standby_arguments);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { Stop(absl::ZeroDuration()); }

  // Starts the workers that are not running; call it often. An error if one could not be started,
  // or has given up.
  absl::Status Tend();

  // Asks the workers to exit, and kills those that take longer than `grace`.
  void Stop(absl::Duration grace);

 private:
  struct Slot {
    std::vector<std::string> arguments;
    absl::Time next_start;
    std::optional<pid_t> process;
  };

  std::vector<Slot> slots_;
};

}  // namespace faultgrid
