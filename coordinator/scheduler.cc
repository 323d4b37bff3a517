#include "coordinator/scheduler.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace faultgrid {

bool Scheduler::LongestFirst::operator()(const Task* a, const Task* b) const {
  return std::tuple(b->demand.seconds, a->arrival) < std::tuple(a->demand.seconds, b->arrival);
}

size_t Scheduler::Job::queued_tasks() const {
  size_t count = 0;
  for (const auto& [algorithm, queue] : queues) count += queue.size();
  return count;
}

void Scheduler::AddTasks(JobId job_id, std::vector<Demand> demands) {
  Job& job = jobs_[job_id];
  job.served_seconds = std::max(job.served_seconds, least_served_seconds_);
  for (Demand& demand : demands) {
    if (!job.open.insert(demand.id).second) continue;
    std::unique_ptr<Task>& task = tasks_[demand.id];
    if (!task) {
      task = std::make_unique<Task>(Task{.demand = std::move(demand), .arrival = ++arrivals_});
    }
    task->jobs.push_back(job_id);
    job.open_seconds += task->demand.seconds;
    job.total_seconds += task->demand.seconds;
    if (task->queued()) job.queues[task->demand.algorithm].insert(task.get());
  }
}

void Scheduler::RemoveJob(JobId job_id) {
  const auto job = jobs_.extract(job_id);
  if (job.empty()) return;
  for (const Digest& id : job.mapped().open) {
    Task& task = *Find(id);
    std::erase(task.jobs, job_id);
    if (task.jobs.empty() && !task.claimed) {
      Detach(task);
      tasks_.erase(id);
    }
  }
}

Scheduler::WorkerId Scheduler::AddWorker(WorkerOffer offer) {
  workers_[++last_worker_].offer = std::move(offer);
  return last_worker_;
}

std::optional<Digest> Scheduler::RemoveWorker(WorkerId worker, bool died) {
  const absl::flat_hash_set<Digest> leases = workers_.at(worker).leases;
  std::optional<Digest> culprit;
  for (const Digest& id : leases) {
    Task& task = *Find(id);
    task.suspect |= died;
    if (died && leases.size() == 1 && ++task.losses == kMaxLosses) {
      Claim(worker, id);
      culprit = id;
    } else {
      Requeue(task);
    }
  }
  workers_.erase(worker);
  return culprit;
}

std::vector<Digest> Scheduler::Reconcile(WorkerId worker, std::span<const Digest> held) {
  absl::flat_hash_set<Digest> given_back = workers_.at(worker).leases;
  std::vector<Digest> revoked;
  for (const Digest& id : held) {
    given_back.erase(id);
    Task* task = Find(id);
    if (task != nullptr && task->queued()) Assign(*task, worker);
    if (task == nullptr || task->holder != worker) revoked.push_back(id);
  }
  for (const Digest& id : given_back) Requeue(*Find(id));
  return revoked;
}

std::vector<std::string> Scheduler::Lease(WorkerId worker_id) {
  const Worker& worker = workers_.at(worker_id);
  Job* job = NextJobFor(worker);
  if (job == nullptr) return {};

  // Leases shrink towards a job's end, so that no worker hoards its last tasks.
  const double budget =
      std::min(kLeaseSeconds, job->open_seconds / static_cast<double>(2 * workers_.size()));
  std::vector<std::string> payloads;
  double seconds = 0;
  while (Task* task = LongestFor(*job, worker)) {
    const bool fits = !task->suspect && seconds + task->demand.seconds <= budget &&
                      payloads.size() < kMaxLeaseTasks;
    if (!fits && !payloads.empty()) break;
    Assign(*task, worker_id);
    payloads.push_back(task->demand.payload);
    seconds += task->demand.seconds;
    if (!fits) break;
  }
  least_served_seconds_ = job->served_seconds;
  job->served_seconds += seconds;
  return payloads;
}

bool Scheduler::Claim(WorkerId worker, const Digest& id) {
  Task* task = Find(id);
  if (task == nullptr || task->claimed) return false;
  Detach(*task);
  task->claimed = true;
  ++workers_.at(worker).finished_tasks;
  return true;
}

std::vector<Scheduler::JobId> Scheduler::End(const Digest& id) {
  const std::unique_ptr<Task> task = std::move(tasks_.extract(id).mapped());
  for (const JobId job_id : task->jobs) {
    Job& job = jobs_.at(job_id);
    job.open.erase(id);
    job.open_seconds = std::max(0.0, job.open_seconds - task->demand.seconds);
  }
  return std::move(task->jobs);
}

size_t Scheduler::OpenTasks(JobId job) const {
  return jobs_.contains(job) ? jobs_.at(job).open.size() : 0;
}

Scheduler::JobLoad Scheduler::Load(JobId job_id) const {
  if (!jobs_.contains(job_id)) return {};
  const Job& job = jobs_.at(job_id);
  JobLoad load{.open_tasks = job.open.size(),
               .running_tasks = job.open.size() - job.queued_tasks(),
               .open_seconds = job.open_seconds,
               .total_seconds = job.total_seconds,
               .no_workers = workers_.empty()};
  for (const auto& queue : job.queues) {
    const bool offered = std::ranges::any_of(workers_, [&](const auto& worker) {
      return worker.second.offer.algorithms.contains(queue.first);
    });
    if (!offered) load.unoffered_algorithm = queue.first;
  }
  return load;
}

std::vector<Scheduler::WorkerLoad> Scheduler::Workers() const {
  std::vector<WorkerLoad> loads;
  loads.reserve(workers_.size());
  for (const auto& [id, worker] : workers_) {
    loads.push_back({.name = worker.offer.name,
                     .standby = worker.offer.standby,
                     .leased_tasks = worker.leases.size(),
                     .finished_tasks = worker.finished_tasks});
  }
  return loads;
}

size_t Scheduler::QueuedTasks() const {
  size_t count = 0;
  for (const auto& [id, job] : jobs_) count += job.queued_tasks();
  return count;
}

Scheduler::Task* Scheduler::Find(const Digest& id) {
  const auto entry = tasks_.find(id);
  return entry == tasks_.end() ? nullptr : entry->second.get();
}

Scheduler::Task* Scheduler::LongestFor(const Job& job, const Worker& worker) {
  Task* longest = nullptr;
  for (const auto& [algorithm, queue] : job.queues) {
    if (!worker.offer.algorithms.contains(algorithm)) continue;
    if (longest == nullptr || LongestFirst()(*queue.begin(), longest)) longest = *queue.begin();
  }
  return longest;
}

Scheduler::Job* Scheduler::NextJobFor(const Worker& worker) {
  const bool standby = worker.offer.standby;
  if (standby &&
      std::ranges::all_of(jobs_, [](const auto& job) { return job.second.is_short(); })) {
    return nullptr;
  }
  Job* next = nullptr;
  for (auto& [id, job] : jobs_) {
    if ((standby && !job.is_short()) || LongestFor(job, worker) == nullptr) continue;
    if (next == nullptr || job.served_seconds < next->served_seconds) next = &job;
  }
  return next;
}

void Scheduler::Dequeue(Task& task, Job& job) {
  const auto queue = job.queues.find(task.demand.algorithm);
  queue->second.erase(&task);
  if (queue->second.empty()) job.queues.erase(queue);
}

void Scheduler::Detach(Task& task) {
  if (task.holder) {
    workers_.at(*task.holder).leases.erase(task.demand.id);
    task.holder.reset();
  } else {
    for (const JobId job : task.jobs) Dequeue(task, jobs_.at(job));
  }
}

void Scheduler::Assign(Task& task, WorkerId worker) {
  Detach(task);
  task.holder = worker;
  workers_.at(worker).leases.insert(task.demand.id);
}

void Scheduler::Requeue(Task& task) {
  Detach(task);
  for (const JobId job : task.jobs) jobs_.at(job).queues[task.demand.algorithm].insert(&task);
}

}  // namespace faultgrid
