#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "base/digest.h"
#include "coordinator/scheduler.h"
#include "faultgrid/v1/job.pb.h"
#include "faultgrid/v1/task.pb.h"
#include "storage/store.h"

namespace faultgrid {

// A plan is a pure function that builds a job's answer as if every result were at hand. It asks a
// PlanContext for each, and leaves out what depends on those that are not. The coordinator has the
// missing tasks run, and runs the plan again, until none is missing. So one piece of code starts a
// job, resumes it, and gives its partial and its final answer.

// Why some of a job's tasks failed, by task.
using TaskErrors = absl::flat_hash_map<Digest, std::string>;

// What one run of a plan found.
struct PlanOutcome {
  std::string title;
  v1::JobAnswer answer;
  // Empty if the answer is final.
  std::vector<Scheduler::Demand> missing;
  size_t total_tasks = 0;
  // Blobs that the plan made for its tasks.
  Changes inputs;
};

class PlanContext {
 public:
  using Fits = std::function<bool(const v1::TaskResult&)>;

  PlanContext(const Store& store, const TaskErrors& errors) : store_(store), errors_(errors) {}

  // The task's result, unless it has failed or is yet to be run. `seconds` estimates its CPU time,
  // and `name` stands for it in a failure's message. A result that does not `fit` counts as a
  // failure, so that no worker can make a plan read past its end.
  std::optional<v1::TaskResult> Need(const v1::Task& task, double seconds, const std::string& name,
                                     const Fits& fits = nullptr);

  // Whether a task that was needed so far is yet to be run.
  bool IsWaiting() const { return !outcome_.missing.empty(); }

  // Makes `content` a blob that tasks can read, and returns its hash.
  std::string Provide(std::string content);

  // InvalidArgument unless `hash` names a stored blob.
  absl::Status RequireBlob(const std::string& hash) const;

  void SetTitle(std::string title) { outcome_.title = std::move(title); }
  v1::JobAnswer& answer() { return outcome_.answer; }

  absl::StatusOr<PlanOutcome> Finish() &&;

 private:
  const Store& store_;
  const TaskErrors& errors_;
  absl::flat_hash_set<Digest> needed_;
  absl::Status store_error_;
  PlanOutcome outcome_;
};

// Runs the plan for the spec's kind of job. InvalidArgument if the spec is bad.
absl::StatusOr<PlanOutcome> RunPlan(const v1::JobSpec& spec, const Store& store,
                                    const TaskErrors& errors);

}  // namespace faultgrid
