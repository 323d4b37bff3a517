#include "worker/executor.h"

#include <algorithm>
#include <new>
#include <utility>

#include "absl/time/clock.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "system/process.h"
#include "worker/tasks/tasks.h"

namespace faultgrid {
namespace {

constexpr size_t kTableCacheBytes = size_t{128} << 20;
constexpr size_t kMaxReportedArtifactBytes = size_t{4} << 20;

absl::StatusOr<TaskOutput> ParseAndRun(const std::string& bytes, Inputs& inputs) try {
  ASSIGN_OR_RETURN(const auto task, ParseMessage<v1::Task>(bytes));
  return RunTask(task, inputs);
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("the worker ran out of memory");
}

}  // namespace

Executor::Executor(Inputs::Fetch fetch, Upload upload)
    : inputs_(std::move(fetch), kTableCacheBytes),
      upload_(std::move(upload)),
      thread_(&Executor::Loop, this) {}

Executor::~Executor() {
  {
    const absl::MutexLock lock(&mutex_);
    closing_ = true;
  }
  thread_.join();
}

void Executor::Add(std::vector<std::string> tasks) {
  const absl::MutexLock lock(&mutex_);
  for (std::string& task : tasks) waiting_.push_back({Digest::Of(task), std::move(task)});
}

bool Executor::Drop(const Digest& id) {
  const absl::MutexLock lock(&mutex_);
  std::erase_if(waiting_, [&](const Lease& lease) { return lease.id == id; });
  return !running_ || running_->id != id;
}

Executor::Report Executor::AwaitReport(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  const auto idle = [this] { return waiting_.empty() && !running_; };
  mutex_.AwaitWithTimeout(absl::Condition(&idle), timeout);
  Report report{.outcomes = std::exchange(outcomes_, {}), .running = running_};
  if (running_) report.held.push_back(running_->id);
  for (const Lease& lease : waiting_) report.held.push_back(lease.id);
  return report;
}

void Executor::Loop() {
  const auto called_for = [this] { return closing_ || !waiting_.empty(); };
  while (true) {
    absl::ReleasableMutexLock taking(&mutex_);
    mutex_.Await(absl::Condition(&called_for));
    if (closing_) return;
    const Lease lease = std::move(waiting_.front());
    waiting_.pop_front();
    running_ = {.id = lease.id, .since = absl::Now()};
    taking.Release();

    std::optional<v1::Outcome> outcome = Execute(lease);

    const absl::MutexLock ending(&mutex_);
    if (outcome) outcomes_.push_back(*std::move(outcome));
    running_.reset();
  }
}

std::optional<v1::Outcome> Executor::Execute(const Lease& lease) {
  const double start = ThreadCpuSeconds();
  absl::StatusOr<TaskOutput> output = ParseAndRun(lease.task, inputs_);
  if (output.ok() && output->artifact.size() > kMaxReportedArtifactBytes) {
    const Digest hash = Digest::Of(output->artifact);
    output->result.set_artifact(hash.bytes());
    const absl::Status sent = upload_(hash, std::exchange(output->artifact, {}));
    if (!sent.ok()) output = sent;
  }
  if (absl::IsUnavailable(output.status())) return std::nullopt;

  v1::Outcome outcome;
  outcome.set_task_id(lease.id.bytes());
  if (!output.ok()) {
    outcome.set_error(std::string(output.status().message()));
    return outcome;
  }
  output->result.set_cpu_seconds(ThreadCpuSeconds() - start);
  output->result.set_worker(ProcessName());
  *outcome.mutable_result() = std::move(output->result);
  outcome.set_artifact(std::move(output->artifact));
  return outcome;
}

}  // namespace faultgrid
