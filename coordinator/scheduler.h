#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/digest.h"

namespace faultgrid {

// Decides which worker runs which task. A plain state machine: no thread, clock, disk or socket,
// and no idea of what a task computes. Its owner serialises the calls.
//
// A task is queued, leased to one worker, or claimed while its result is being written. It is
// forgotten once it has ended or no job needs it.
class Scheduler {
 public:
  using JobId = uint64_t;
  using WorkerId = uint64_t;

  // A lease holds about this much work, so that the cost of a round trip and a sync is shared.
  static constexpr double kLeaseSeconds = 0.2;
  static constexpr size_t kMaxLeaseTasks = 256;
  // A job of up to this much work is short.
  static constexpr double kShortJobSeconds = 10;
  // A task fails when this many workers died while they held it alone.
  static constexpr int kMaxLosses = 3;

  struct Demand {
    Digest id;
    // What a worker gets.
    std::string payload;
    // Only workers that list it can run the task.
    std::string algorithm;
    // Estimated CPU time, above 0.
    double seconds = 0;
  };

  struct WorkerOffer {
    std::string name;
    std::set<std::string> algorithms;
    // Takes only short jobs' tasks, and only while there is a long job.
    bool standby = false;
  };

  struct JobLoad {
    size_t open_tasks = 0;
    size_t running_tasks = 0;
    double open_seconds = 0;
    // Of all that the job has demanded.
    double total_seconds = 0;
    // An algorithm that a queued task needs and no worker offers.
    std::optional<std::string> unoffered_algorithm;
    bool no_workers = false;
  };

  struct WorkerLoad {
    std::string name;
    bool standby;
    size_t leased_tasks;
    uint64_t finished_tasks;
  };

  // Adds to what `job` needs. A task that another job needs too is run once.
  void AddTasks(JobId job, std::vector<Demand> demands);
  // Drops the tasks that only `job` needs. Reconcile revokes their leases.
  void RemoveJob(JobId job);

  WorkerId AddWorker(WorkerOffer offer);
  // Queues the worker's tasks again. If it `died`, they are suspects, and are leased alone from now
  // on. Returns the task, if any, that has now cost too many workers; it is claimed.
  std::optional<Digest> RemoveWorker(WorkerId worker, bool died);

  // Makes the worker's leases agree with the tasks that it says it holds, and returns those of
  // them that it must drop. This also adopts work that outlived a broken connection.
  std::vector<Digest> Reconcile(WorkerId worker, std::span<const Digest> held);
  // Leases tasks of the job that has had the least of the workers, longest first, and returns their
  // payloads. Empty if there is nothing that the worker can run.
  std::vector<std::string> Lease(WorkerId worker);

  // Reserves for the caller the right to end a task that `worker` has run. False if the task is not
  // needed or is already claimed.
  bool Claim(WorkerId worker, const Digest& id);
  // Forgets a claimed task, and returns the jobs that needed it.
  std::vector<JobId> End(const Digest& id);

  size_t OpenTasks(JobId job) const;
  JobLoad Load(JobId job) const;
  std::vector<WorkerLoad> Workers() const;
  size_t QueuedTasks() const;

 private:
  struct Task {
    Demand demand;
    // Breaks ties in the order of arrival.
    uint64_t arrival = 0;
    std::vector<JobId> jobs;
    std::optional<WorkerId> holder;
    bool claimed = false;
    bool suspect = false;
    int losses = 0;

    bool queued() const { return !holder && !claimed; }
  };

  struct LongestFirst {
    bool operator()(const Task* a, const Task* b) const;
  };
  using Queue = absl::btree_set<Task*, LongestFirst>;

  struct Job {
    absl::flat_hash_set<Digest> open;
    // The queued tasks by algorithm. No queue is empty.
    std::map<std::string, Queue> queues;
    double open_seconds = 0;
    double total_seconds = 0;
    // The work leased to it, on top of what the others had when it came.
    double served_seconds = 0;

    bool is_short() const { return total_seconds <= kShortJobSeconds; }
    size_t queued_tasks() const;
  };

  struct Worker {
    WorkerOffer offer;
    absl::flat_hash_set<Digest> leases;
    uint64_t finished_tasks = 0;
  };

  Task* Find(const Digest& id);
  static Task* LongestFor(const Job& job, const Worker& worker);
  Job* NextJobFor(const Worker& worker);
  static void Dequeue(Task& task, Job& job);
  // Takes the task out of the queues, or from its holder.
  void Detach(Task& task);
  void Assign(Task& task, WorkerId worker);
  void Requeue(Task& task);

  absl::flat_hash_map<Digest, std::unique_ptr<Task>> tasks_;
  std::map<JobId, Job> jobs_;
  std::map<WorkerId, Worker> workers_;
  uint64_t arrivals_ = 0;
  WorkerId last_worker_ = 0;
  // What the job that was last served had had before; where a new job starts.
  double least_served_seconds_ = 0;
};

}  // namespace faultgrid
