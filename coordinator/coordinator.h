#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "coordinator/plans/plan.h"
#include "coordinator/scheduler.h"
#include "faultgrid/v1/services.pb.h"
#include "storage/store.h"

namespace faultgrid {

// Carries jobs from their specs to their answers: it runs their plans, hands the missing tasks to
// the scheduler, and stores what workers report. It has no thread of its own; whichever call ends
// a job's last open task runs the plan again. Any thread may call it. Plans and disk writes run
// outside its lock.
class Coordinator {
 public:
  using WorkerId = Scheduler::WorkerId;

  // Resumes the store's unended jobs. `store` must outlive the coordinator.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(Store& store);

  // The calls of JobService, whose contracts are in services.proto.
  absl::StatusOr<v1::Job> SubmitJob(const std::string& request_id, const v1::JobSpec& spec);
  absl::StatusOr<v1::Job> GetJob(JobId id, absl::Duration wait);
  absl::StatusOr<std::vector<v1::Job>> ListJobs(JobId before);
  absl::StatusOr<std::string> GetAnswer(JobId id);
  absl::StatusOr<v1::Job> CancelJob(JobId id);
  absl::Status DeleteJob(JobId id);

  // A worker's session: Join, any number of Exchanges, Leave.
  WorkerId Join(const v1::WorkerHello& hello);
  absl::StatusOr<v1::WorkResponse> Exchange(WorkerId worker, const v1::WorkRequest& request);
  void Leave(WorkerId worker, bool died);

  // Fills in the jobs, tasks and workers.
  void Describe(v1::GetStatusResponse& status);
  // Zero while a job runs.
  absl::Duration IdleTime();
  // Counts as use, for IdleTime.
  void Touch();

  // Ends every wait, and refuses new jobs. With `only_if_idle`, FailedPrecondition if a job runs.
  absl::Status Stop(bool only_if_idle);
  // Returns whether Stop has succeeded.
  bool WaitForStop(absl::Duration timeout);

 private:
  // A job that has not ended on disk.
  struct LiveJob {
    v1::Job record;
    std::shared_ptr<const v1::JobSpec> spec;
    TaskErrors errors;
    // When this coordinator took it up.
    absl::Time started;
    // A thread is writing its end.
    bool ending = false;
  };

  struct EndedTask {
    Digest id;
    std::optional<std::string> error;
  };

  Coordinator(Store& store, JobId last_job) : store_(store), last_job_(last_job) {}

  void AddLiveJob(v1::Job record, v1::JobSpec spec) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Runs the plan of a live job. NotFound if the job is not live.
  absl::StatusOr<PlanOutcome> Plan(JobId id) ABSL_LOCKS_EXCLUDED(mutex_);
  // Schedules what the plan found missing, or ends the job.
  void Advance(JobId id, absl::StatusOr<PlanOutcome> outcome) ABSL_LOCKS_EXCLUDED(mutex_);
  void EndJob(JobId id, absl::StatusOr<PlanOutcome> outcome, bool cancelled)
      ABSL_LOCKS_EXCLUDED(mutex_);
  absl::Status Commit(WorkerId worker, const v1::WorkRequest& request) ABSL_LOCKS_EXCLUDED(mutex_);
  // Ends claimed tasks, and advances the jobs that have no others open.
  void EndTasks(std::span<const EndedTask> tasks) ABSL_LOCKS_EXCLUDED(mutex_);
  v1::Job Snapshot(const LiveJob& job) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Store& store_;

  // Held through a whole submission, so that a repeated request finds the first one's job.
  absl::Mutex submit_mutex_ ABSL_ACQUIRED_BEFORE(mutex_);
  JobId last_job_ ABSL_GUARDED_BY(submit_mutex_);

  absl::Mutex mutex_;
  absl::CondVar work_queued_;
  absl::CondVar job_ended_;
  Scheduler scheduler_ ABSL_GUARDED_BY(mutex_);
  std::map<JobId, LiveJob> jobs_ ABSL_GUARDED_BY(mutex_);
  absl::Time last_use_ ABSL_GUARDED_BY(mutex_) = absl::Now();
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace faultgrid
