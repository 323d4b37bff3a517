#include "worker/worker.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "protocol/connection.h"
#include "protocol/limits.h"
#include "system/interrupt.h"
#include "system/log.h"
#include "system/process.h"
#include "worker/executor.h"
#include "worker/tasks/tasks.h"

namespace faultgrid {
namespace {

constexpr absl::Duration kFirstRetry = absl::Milliseconds(20);
constexpr absl::Duration kLongestRetry = absl::Seconds(2);

// The lease loop: report, get leases, and again.
class Worker {
 public:
  explicit Worker(WorkerOptions options) : options_(std::move(options)) {}

  // Returns the exit status, perhaps with a task still running.
  int Run() {
    absl::Duration pause = kFirstRetry;
    bool said_so = false;
    while (true) {
      const absl::Time contact_before = last_contact_;
      const absl::Status status = RunSession();
      if (exit_status_) return *exit_status_;
      if (last_contact_ != contact_before) {
        pause = kFirstRetry;
        said_so = false;
      }
      if (!IsConnectionLoss(status) && !absl::IsAborted(status) && !absl::IsNotFound(status)) {
        Log(absl::StrCat("the worker cannot go on: ", status.message()));
        return EXIT_FAILURE;
      }
      if (absl::Now() - last_contact_ > options_.patience) {
        Log(absl::StrCat("the worker gives up after ", absl::FormatDuration(options_.patience),
                         " without a coordinator: ", status.message()));
        return EXIT_FAILURE;
      }
      if (!SleepUnlessInterrupted(pause)) return EXIT_SUCCESS;
      if (pause > kHeartbeat && !std::exchange(said_so, true) && !options_.standby) {
        Log(absl::StrCat("waiting for the coordinator: ", status.message()));
      }
      pause = std::min(2 * pause, kLongestRetry);
    }
  }

 private:
  // Lasts until the stream breaks or the worker is to exit.
  absl::Status RunSession() {
    // The access file is read each time, as a restarted coordinator may have a new address.
    ASSIGN_OR_RETURN(const std::shared_ptr<const Connection> connection,
                     Connection::Open(options_.coordinator));
    {
      const absl::MutexLock lock(&mutex_);
      connection_ = connection;
    }
    grpc::ClientContext context;
    const auto stream = connection->workers->Work(&context);

    v1::WorkRequest request = NextRequest(absl::ZeroDuration());
    v1::WorkerHello& hello = *request.mutable_hello();
    hello.set_name(ProcessName());
    hello.set_standby(options_.standby);
    for (std::string& algorithm : OfferedAlgorithms()) hello.add_algorithms(std::move(algorithm));

    for (v1::WorkResponse response; stream->Write(request) && stream->Read(&response);) {
      if (request.has_hello() && options_.coordinator.access_file && !options_.standby) {
        Log(absl::StrCat("worker ", ProcessName(), " joined ", connection->place));
      }
      last_contact_ = absl::Now();
      unacknowledged_.erase(unacknowledged_.begin(),
                            unacknowledged_.begin() + request.outcomes_size());
      if (request.leaving()) break;
      Obey(response);
      request =
          NextRequest(exit_status_ || !unacknowledged_.empty() ? absl::ZeroDuration() : kHeartbeat);
    }
    stream->WritesDone();
    const absl::Status status = FromGrpc(stream->Finish());
    return status.ok() ? absl::UnavailableError("the session ended") : status;
  }

  v1::WorkRequest NextRequest(absl::Duration wait) {
    Executor::Report report = executor_.AwaitReport(wait);
    std::ranges::move(report.outcomes, std::back_inserter(unacknowledged_));
    if (Interrupted()) exit_status_ = EXIT_SUCCESS;
    if (report.running && !exit_status_) EnforceLimits(*report.running);

    v1::WorkRequest request;
    size_t bytes = 0;
    for (const v1::Outcome& outcome : unacknowledged_) {
      if (bytes < kMaxMessageBytes / 4) {
        bytes += outcome.ByteSizeLong();
        *request.add_outcomes() = outcome;
      } else {
        request.add_held_tasks(outcome.task_id());
      }
    }
    request.set_leaving(exit_status_ && request.held_tasks().empty());
    if (!exit_status_) {
      for (const Digest& id : report.held) request.add_held_tasks(id.bytes());
    }
    return request;
  }

  void EnforceLimits(const Executor::Running& task) {
    v1::Outcome outcome;
    if (absl::Now() - task.since > options_.task_time) {
      outcome.set_error(absl::StrCat("it ran for over ", absl::FormatDuration(options_.task_time),
                                     "; give the workers a longer --task-time"));
    } else if (MemoryBytes() > options_.task_memory_bytes) {
      outcome.set_error(absl::StrCat("it needed over ", options_.task_memory_bytes >> 20,
                                     " MiB; give the workers more --task-memory"));
    } else {
      return;
    }
    outcome.set_task_id(task.id.bytes());
    unacknowledged_.push_back(std::move(outcome));
    exit_status_ = kExitTryAgain;
  }

  void Obey(const v1::WorkResponse& response) {
    for (const std::string& bytes : response.revoked_tasks()) {
      const absl::StatusOr<Digest> id = Digest::FromBytes(bytes);
      if (id.ok() && !executor_.Drop(*id)) exit_status_ = kExitTryAgain;
    }
    executor_.Add({response.leases().begin(), response.leases().end()});
  }

  // Makes a call for the executor's thread. Unavailable if the connection was lost.
  absl::Status Transfer(absl::FunctionRef<absl::Status(const Connection&)> call) {
    absl::ReleasableMutexLock lock(&mutex_);
    const std::shared_ptr<const Connection> connection = connection_;
    lock.Release();
    const absl::Status status = call(*connection);
    return IsConnectionLoss(status) ? absl::UnavailableError(status.message()) : status;
  }

  absl::StatusOr<std::string> FetchBlob(const Digest& hash) {
    absl::StatusOr<std::string> blob;
    RETURN_IF_ERROR(
        Transfer([&](const Connection& from) { return (blob = from.GetBlob(hash)).status(); }));
    return blob;
  }

  absl::Status UploadBlob(const Digest& hash, std::string content) {
    std::map<Digest, std::string> blobs;
    blobs[hash] = std::move(content);
    return Transfer([&](const Connection& to) { return to.PutBlobs(blobs); });
  }

  const WorkerOptions options_;
  absl::Time last_contact_ = absl::Now();
  std::deque<v1::Outcome> unacknowledged_;
  // Set once the worker is to exit.
  std::optional<int> exit_status_;

  absl::Mutex mutex_;
  std::shared_ptr<const Connection> connection_ ABSL_GUARDED_BY(mutex_);

  Executor executor_{std::bind_front(&Worker::FetchBlob, this),
                     std::bind_front(&Worker::UploadBlob, this)};
};

}  // namespace

void RunWorker(const WorkerOptions& options) {
  CatchInterrupts();
  YieldToOtherProcesses();
  Worker worker(options);
  std::_Exit(worker.Run());  // Destroying the worker would wait for its task.
}

}  // namespace faultgrid
