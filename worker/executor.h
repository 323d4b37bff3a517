#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/digest.h"
#include "faultgrid/v1/services.pb.h"
#include "worker/inputs.h"

namespace faultgrid {

// Runs leased tasks one after another on a thread of its own, so that reports go on meanwhile. A
// running task cannot be stopped; a worker that must be rid of one exits.
class Executor {
 public:
  struct Running {
    Digest id;
    absl::Time since;
  };

  struct Report {
    // Of the tasks that have ended since the last report.
    std::vector<v1::Outcome> outcomes;
    // The running task and those that wait.
    std::vector<Digest> held;
    std::optional<Running> running;
  };

  // Stores an artifact that is too large to go with a report.
  using Upload = std::function<absl::Status(const Digest&, std::string)>;

  Executor(Inputs::Fetch fetch, Upload upload);
  // Waits for the running task.
  ~Executor();

  // Each is a serialized v1::Task.
  void Add(std::vector<std::string> tasks);
  // Drops a task that has not started. False if it is running.
  bool Drop(const Digest& id);
  // Reports once it has no task left, or after `timeout`. A task whose input was out of reach
  // ends without an outcome, which gives its lease back.
  Report AwaitReport(absl::Duration timeout);

 private:
  struct Lease {
    Digest id;
    std::string task;
  };

  void Loop();
  std::optional<v1::Outcome> Execute(const Lease& lease);

  Inputs inputs_;
  const Upload upload_;

  absl::Mutex mutex_;
  std::deque<Lease> waiting_ ABSL_GUARDED_BY(mutex_);
  std::optional<Running> running_ ABSL_GUARDED_BY(mutex_);
  std::vector<v1::Outcome> outcomes_ ABSL_GUARDED_BY(mutex_);
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;

  std::thread thread_;
};

}  // namespace faultgrid
