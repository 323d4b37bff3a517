#include "coordinator/coordinator.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "protocol/limits.h"
#include "system/log.h"

namespace faultgrid {
namespace {

using ::google::protobuf::util::TimeUtil;

constexpr absl::Duration kWaitForWork = absl::Seconds(1);
constexpr size_t kJobsPerPage = 1000;
constexpr size_t kMaxRequestIdBytes = 64;

absl::Status Stopping() { return absl::AbortedError("the coordinator is being stopped"); }

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(Store& store) {
  ASSIGN_OR_RETURN(const JobId last_job, store.LastJobId());
  ASSIGN_OR_RETURN(const std::vector<JobId> unended, store.UnendedJobs());
  std::unique_ptr<Coordinator> coordinator(new Coordinator(store, last_job));
  for (const JobId id : unended) {
    ASSIGN_OR_RETURN(v1::Job record, store.GetJob(id));
    ASSIGN_OR_RETURN(v1::JobSpec spec, store.GetSpec(id));
    {
      const absl::MutexLock lock(&coordinator->mutex_);
      coordinator->AddLiveJob(std::move(record), std::move(spec));
    }
    coordinator->Advance(id, coordinator->Plan(id));
  }
  return coordinator;
}

absl::StatusOr<v1::Job> Coordinator::SubmitJob(const std::string& request_id,
                                               const v1::JobSpec& spec) {
  if (request_id.empty() || request_id.size() > kMaxRequestIdBytes) {
    return absl::InvalidArgumentError("a request id must have 1 to 64 bytes");
  }
  ASSIGN_OR_RETURN(PlanOutcome outcome, RunPlan(spec, store_, {}));

  const absl::MutexLock submitting(&submit_mutex_);
  if (const auto earlier = store_.JobOfRequest(request_id); earlier.ok()) {
    return GetJob(*earlier, absl::ZeroDuration());
  }
  if (WaitForStop(absl::ZeroDuration())) {
    return absl::UnavailableError("the coordinator is being stopped");
  }
  v1::Job record;
  const JobId id = ++last_job_;
  record.set_id(id);
  record.set_title(outcome.title);
  record.set_state(v1::JOB_STATE_RUNNING);
  *record.mutable_submitted() = TimeUtil::GetCurrentTime();
  Changes changes;
  changes.AddJob(record, spec, request_id);
  RETURN_IF_ERROR(store_.Commit(changes));
  {
    const absl::MutexLock lock(&mutex_);
    AddLiveJob(std::move(record), spec);
  }
  Advance(id, std::move(outcome));
  return GetJob(id, absl::ZeroDuration());
}

absl::StatusOr<v1::Job> Coordinator::GetJob(JobId id, absl::Duration wait) {
  {
    const absl::MutexLock lock(&mutex_);
    last_use_ = absl::Now();
    const absl::Time deadline = last_use_ + wait;
    for (auto job = jobs_.find(id); job != jobs_.end(); job = jobs_.find(id)) {
      if (stopping_ && wait > absl::ZeroDuration()) return Stopping();
      if (absl::Now() >= deadline || job->second.record.state() != v1::JOB_STATE_RUNNING) {
        return Snapshot(job->second);
      }
      job_ended_.WaitWithDeadline(&mutex_, deadline);
    }
  }
  return store_.GetJob(id);
}

absl::StatusOr<std::vector<v1::Job>> Coordinator::ListJobs(JobId before) {
  ASSIGN_OR_RETURN(std::vector<v1::Job> records, store_.ListJobs(before, kJobsPerPage));
  const absl::MutexLock lock(&mutex_);
  for (v1::Job& record : records) {
    if (const auto job = jobs_.find(record.id()); job != jobs_.end())
      record = Snapshot(job->second);
  }
  return records;
}

absl::StatusOr<std::string> Coordinator::GetAnswer(JobId id) {
  const absl::StatusOr<PlanOutcome> partial = Plan(id);
  if (partial.ok()) return partial->answer.SerializeAsString();
  if (!absl::IsNotFound(partial.status())) return partial.status();
  RETURN_IF_ERROR(store_.GetJob(id).status());
  return store_.GetAnswer(id);
}

absl::StatusOr<v1::Job> Coordinator::CancelJob(JobId id) {
  EndJob(id, Plan(id), /*cancelled=*/true);
  return GetJob(id, kMaxWait);  // Another thread may be writing the job's end.
}

absl::Status Coordinator::DeleteJob(JobId id) {
  const absl::StatusOr<v1::Job> job = store_.GetJob(id);
  if (!job.ok()) return absl::IsNotFound(job.status()) ? absl::OkStatus() : job.status();
  if (job->state() == v1::JOB_STATE_RUNNING) {
    return absl::FailedPreconditionError(absl::StrCat(
        "job ", id, " is running; end it first with `faultgrid jobs cancel ", id, "`"));
  }
  Changes changes;
  changes.DeleteJob(id);
  return store_.Commit(changes);
}

Coordinator::WorkerId Coordinator::Join(const v1::WorkerHello& hello) {
  const absl::MutexLock lock(&mutex_);
  return scheduler_.AddWorker({.name = hello.name(),
                               .algorithms = {hello.algorithms().begin(), hello.algorithms().end()},
                               .standby = hello.standby()});
}

absl::StatusOr<v1::WorkResponse> Coordinator::Exchange(WorkerId worker,
                                                       const v1::WorkRequest& request) {
  std::vector<Digest> held;
  for (const std::string& id : request.held_tasks()) {
    ASSIGN_OR_RETURN(held.emplace_back(), Digest::FromBytes(id));
  }
  RETURN_IF_ERROR(Commit(worker, request));

  v1::WorkResponse response;
  const absl::MutexLock lock(&mutex_);
  const size_t queued = scheduler_.QueuedTasks();
  for (const Digest& id : scheduler_.Reconcile(worker, held)) {
    response.add_revoked_tasks(id.bytes());
  }
  if (scheduler_.QueuedTasks() > queued) work_queued_.SignalAll();

  const absl::Time deadline = absl::Now() + kWaitForWork;
  while (!stopping_) {
    if (!held.empty() || request.leaving()) return response;
    for (std::string& task : scheduler_.Lease(worker)) response.add_leases(std::move(task));
    if (!response.leases().empty() || work_queued_.WaitWithDeadline(&mutex_, deadline)) {
      return response;
    }
  }
  return Stopping();
}

void Coordinator::Leave(WorkerId worker, bool died) {
  std::optional<Digest> culprit;
  {
    const absl::MutexLock lock(&mutex_);
    culprit = scheduler_.RemoveWorker(worker, died);
    work_queued_.SignalAll();
  }
  if (!culprit) return;
  const EndedTask failed{*culprit, absl::StrCat(Scheduler::kMaxLosses,
                                                " workers died while running it, perhaps for lack "
                                                "of memory; see their logs")};
  EndTasks({&failed, 1});
}

void Coordinator::Describe(v1::GetStatusResponse& status) {
  const absl::MutexLock lock(&mutex_);
  status.set_running_jobs(jobs_.size());
  status.set_queued_tasks(scheduler_.QueuedTasks());
  for (const Scheduler::WorkerLoad& load : scheduler_.Workers()) {
    v1::WorkerStatus& worker = *status.add_workers();
    worker.set_name(load.name);
    worker.set_standby(load.standby);
    worker.set_leased_tasks(load.leased_tasks);
    worker.set_finished_tasks(load.finished_tasks);
  }
}

absl::Duration Coordinator::IdleTime() {
  const absl::MutexLock lock(&mutex_);
  return jobs_.empty() ? absl::Now() - last_use_ : absl::ZeroDuration();
}

void Coordinator::Touch() {
  const absl::MutexLock lock(&mutex_);
  last_use_ = absl::Now();
}

absl::Status Coordinator::Stop(bool only_if_idle) {
  const absl::MutexLock submitting(&submit_mutex_);
  const absl::MutexLock lock(&mutex_);
  if (only_if_idle && !jobs_.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat("it is running ", Counted(jobs_.size(), "job")));
  }
  stopping_ = true;
  work_queued_.SignalAll();
  job_ended_.SignalAll();
  return absl::OkStatus();
}

bool Coordinator::WaitForStop(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  return mutex_.AwaitWithTimeout(absl::Condition(&stopping_), timeout);
}

void Coordinator::AddLiveJob(v1::Job record, v1::JobSpec spec) {
  Log(absl::StrCat("job ", record.id(), " runs: ", record.title()));
  const JobId id = record.id();
  jobs_[id] = {.record = std::move(record),
               .spec = std::make_shared<const v1::JobSpec>(std::move(spec)),
               .started = absl::Now()};
}

absl::StatusOr<PlanOutcome> Coordinator::Plan(JobId id) {
  absl::ReleasableMutexLock lock(&mutex_);
  const auto job = jobs_.find(id);
  if (job == jobs_.end()) return absl::NotFoundError("the job is not running");
  const std::shared_ptr<const v1::JobSpec> spec = job->second.spec;
  const TaskErrors errors = job->second.errors;
  lock.Release();
  return RunPlan(*spec, store_, errors);
}

void Coordinator::Advance(JobId id, absl::StatusOr<PlanOutcome> outcome) {
  if (outcome.ok() && !outcome->inputs.empty()) {
    // After a power cut, the plan provides them again.
    if (const absl::Status staged = store_.Stage(outcome->inputs); !staged.ok()) outcome = staged;
  }
  if (!outcome.ok() || outcome->missing.empty()) {
    EndJob(id, std::move(outcome), /*cancelled=*/false);
    return;
  }
  const absl::MutexLock lock(&mutex_);
  const auto job = jobs_.find(id);
  if (job == jobs_.end() || job->second.ending) return;
  job->second.record.mutable_progress()->set_total_tasks(outcome->total_tasks);
  scheduler_.AddTasks(id, std::move(outcome->missing));
  work_queued_.SignalAll();
}

void Coordinator::EndJob(JobId id, absl::StatusOr<PlanOutcome> outcome, bool cancelled) {
  v1::Job record;
  {
    const absl::MutexLock lock(&mutex_);
    const auto job = jobs_.find(id);
    if (job == jobs_.end() || std::exchange(job->second.ending, true)) return;
    if (outcome.ok() && !cancelled) {
      job->second.record.mutable_progress()->set_total_tasks(outcome->total_tasks);
    }
    record = Snapshot(job->second);
    scheduler_.RemoveJob(id);
  }

  v1::JobAnswer answer;
  if (outcome.ok()) {
    answer = std::move(outcome->answer);
  } else {
    answer.add_failures(std::string(outcome.status().message()));
  }
  const bool failed = !answer.failures().empty();
  record.set_state(cancelled ? v1::JOB_STATE_CANCELLED
                   : failed  ? v1::JOB_STATE_FAILED
                             : v1::JOB_STATE_SUCCEEDED);
  if (failed) record.set_error(answer.failures(0));
  *record.mutable_ended() = TimeUtil::GetCurrentTime();
  record.mutable_progress()->clear_running_tasks();
  record.mutable_progress()->clear_seconds_left();
  record.mutable_progress()->clear_waiting_for();
  Changes changes;
  changes.EndJob(record, answer);
  const absl::Status written = store_.Commit(changes);
  Log(absl::StrCat("job ", id, " ended: ", v1::JobState_Name(record.state()), " ",
                   written.ok() ? record.error() : written.message()));

  const absl::MutexLock lock(&mutex_);
  if (written.ok()) {
    jobs_.erase(id);
  } else {
    // On disk it still runs, and the next coordinator resumes it. Until then it counts as failed.
    record.set_state(v1::JOB_STATE_FAILED);
    record.set_error(std::string(written.message()));
    jobs_.at(id).record = std::move(record);
  }
  last_use_ = absl::Now();
  job_ended_.SignalAll();
}

absl::Status Coordinator::Commit(WorkerId worker, const v1::WorkRequest& request) {
  std::vector<std::pair<Digest, const v1::Outcome*>> outcomes;
  for (const v1::Outcome& outcome : request.outcomes()) {
    ASSIGN_OR_RETURN(const Digest id, Digest::FromBytes(outcome.task_id()));
    outcomes.emplace_back(id, &outcome);
  }
  {
    const absl::MutexLock lock(&mutex_);
    std::erase_if(outcomes, [&](const auto& one) { return !scheduler_.Claim(worker, one.first); });
  }

  Changes changes;
  std::vector<EndedTask> ended;
  for (const auto& [id, outcome] : outcomes) {
    ended.push_back({.id = id});
    if (!outcome->has_result()) {
      ended.back().error = outcome->error();
      continue;
    }
    // A plan can demand a task just as another job's result for it arrives. The first one stands.
    if (store_.GetResult(id).ok()) continue;
    v1::TaskResult result = outcome->result();
    if (!outcome->artifact().empty()) {
      const Digest hash = Digest::Of(outcome->artifact());
      result.set_artifact(hash.bytes());
      changes.PutBlob(hash, outcome->artifact());
    }
    changes.PutResult(id, result);
  }
  const absl::Status written = changes.empty() ? absl::OkStatus() : store_.Commit(changes);
  for (EndedTask& task : ended) {
    if (!written.ok() && !task.error) task.error = std::string(written.message());
  }
  EndTasks(ended);
  return absl::OkStatus();
}

void Coordinator::EndTasks(std::span<const EndedTask> tasks) {
  std::vector<JobId> waiting_for_nothing;
  {
    const absl::MutexLock lock(&mutex_);
    for (const EndedTask& task : tasks) {
      for (const JobId id : scheduler_.End(task.id)) {
        LiveJob& job = jobs_.at(id);
        v1::Progress& progress = *job.record.mutable_progress();
        if (task.error) {
          job.errors[task.id] = *task.error;
        } else {
          progress.set_computed_tasks(progress.computed_tasks() + 1);
        }
        if (scheduler_.OpenTasks(id) == 0) waiting_for_nothing.push_back(id);
      }
    }
  }
  for (const JobId id : waiting_for_nothing) Advance(id, Plan(id));
}

v1::Job Coordinator::Snapshot(const LiveJob& job) const {
  v1::Job record = job.record;
  if (record.state() != v1::JOB_STATE_RUNNING) return record;
  const Scheduler::JobLoad load = scheduler_.Load(record.id());
  v1::Progress& progress = *record.mutable_progress();
  progress.set_failed_tasks(job.errors.size());
  progress.set_running_tasks(load.running_tasks);
  const size_t demanded = progress.computed_tasks() + job.errors.size() + load.open_tasks;
  progress.set_reused_tasks(progress.total_tasks() -
                            std::min<size_t>(demanded, progress.total_tasks()));

  const double done = load.open_tasks == 0 ? 1 : 1 - load.open_seconds / load.total_seconds;
  progress.set_done_share(done);
  if (done > 0.02) {
    progress.set_seconds_left(absl::ToDoubleSeconds(absl::Now() - job.started) * (1 - done) / done);
  }
  if (load.unoffered_algorithm) {
    progress.set_waiting_for(load.no_workers
                                 ? "a worker to connect"
                                 : "a worker that can run " + *load.unoffered_algorithm);
  }
  return record;
}

}  // namespace faultgrid
