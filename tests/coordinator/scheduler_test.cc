#include "coordinator/scheduler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iterator>

#include "absl/strings/str_cat.h"
#include "base/random.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

Scheduler::Demand Task(const std::string& name, double seconds, const char* algorithm = "usual") {
  return {.id = Digest::Of(name), .payload = name, .algorithm = algorithm, .seconds = seconds};
}

std::vector<Scheduler::Demand> Tasks(const std::string& prefix, int count, double seconds) {
  std::vector<Scheduler::Demand> tasks;
  tasks.reserve(count);
  for (int i = 0; i < count; ++i) tasks.push_back(Task(absl::StrCat(prefix, i), seconds));
  return tasks;
}

class SchedulerTest : public ::testing::Test {
 protected:
  Scheduler::WorkerId Join(bool standby = false) {
    return scheduler.AddWorker({.algorithms = {"usual"}, .standby = standby});
  }

  std::vector<Scheduler::JobId> Finish(Scheduler::WorkerId worker, const std::string& name) {
    EXPECT_TRUE(scheduler.Claim(worker, Digest::Of(name)));
    return scheduler.End(Digest::Of(name));
  }

  std::vector<Digest> Report(Scheduler::WorkerId worker, const std::string& held) {
    return scheduler.Reconcile(worker, std::vector{Digest::Of(held)});
  }

  Scheduler scheduler;
};

TEST_F(SchedulerTest, StartsTheLongestFirstAndBatchesTheShort) {
  scheduler.AddTasks(1, {Task("medium", 2), Task("long", 5)});
  scheduler.AddTasks(1, Tasks("short", 100, 0.045));
  const auto worker = Join();
  EXPECT_THAT(scheduler.Lease(worker), ElementsAre("long"));
  EXPECT_THAT(scheduler.Lease(worker), ElementsAre("medium"));
  EXPECT_THAT(scheduler.Lease(worker), ElementsAre("short0", "short1", "short2", "short3"));
}

TEST_F(SchedulerTest, SharesASmallJobBetweenWorkers) {
  scheduler.AddTasks(1, Tasks("t", 4, 0.001));
  const auto first = Join();
  const auto second = Join();
  EXPECT_THAT(scheduler.Lease(first), ElementsAre("t0"));
  EXPECT_THAT(scheduler.Lease(second), ElementsAre("t1"));
}

TEST_F(SchedulerTest, RunsATaskOnceForAllJobsAndSparesItWhenOneLeaves) {
  for (const Scheduler::JobId job : {1, 2, 3}) scheduler.AddTasks(job, {Task("shared", 1)});
  const auto worker = Join();
  EXPECT_THAT(scheduler.Lease(worker), ElementsAre("shared"));
  EXPECT_THAT(scheduler.Lease(Join()), IsEmpty());
  scheduler.RemoveJob(1);
  EXPECT_THAT(Report(worker, "shared"), IsEmpty());
  EXPECT_THAT(Finish(worker, "shared"), UnorderedElementsAre(2, 3));
}

TEST_F(SchedulerTest, RevokesWhatNoJobNeeds) {
  scheduler.AddTasks(1, {Task("a", 1)});
  const auto worker = Join();
  scheduler.Lease(worker);
  scheduler.RemoveJob(1);
  EXPECT_THAT(Report(worker, "a"), ElementsAre(Digest::Of("a")));
  EXPECT_FALSE(scheduler.Claim(worker, Digest::Of("a")));
}

TEST_F(SchedulerTest, AdoptsWorkThatOutlivedItsConnectionUnlessAnotherHasIt) {
  scheduler.AddTasks(1, {Task("a", 1)});
  const auto before = Join();
  scheduler.Lease(before);
  scheduler.RemoveWorker(before, /*died=*/true);
  EXPECT_THAT(Report(Join(), "a"), IsEmpty());
  EXPECT_EQ(scheduler.QueuedTasks(), 0);
  EXPECT_THAT(Report(Join(), "a"), ElementsAre(Digest::Of("a")));
}

TEST_F(SchedulerTest, OnlyTheFirstResultCounts) {
  scheduler.AddTasks(1, {Task("a", 1)});
  EXPECT_TRUE(scheduler.Claim(Join(), Digest::Of("a")));
  EXPECT_FALSE(scheduler.Claim(Join(), Digest::Of("a")));
}

TEST_F(SchedulerTest, BlamesOnlyATaskThatKillsWorkersByItself) {
  scheduler.AddTasks(1, {Task("innocent", 0.002), Task("killer", 0.001), Task("far", 9, "other")});
  auto worker = Join();
  ASSERT_THAT(scheduler.Lease(worker), SizeIs(2));
  EXPECT_EQ(scheduler.RemoveWorker(worker, /*died=*/true), std::nullopt);

  worker = Join();
  EXPECT_THAT(scheduler.Lease(worker), ElementsAre("innocent"));
  Finish(worker, "innocent");
  for (int deaths = 1; deaths <= Scheduler::kMaxLosses; ++deaths) {
    worker = Join();
    EXPECT_THAT(scheduler.Lease(worker), ElementsAre("killer"));
    EXPECT_EQ(scheduler.RemoveWorker(worker, /*died=*/true) == Digest::Of("killer"),
              deaths == Scheduler::kMaxLosses);
  }
}

TEST_F(SchedulerTest, DoesNotBlameATaskForWorkersThatLeave) {
  scheduler.AddTasks(1, {Task("a", 1)});
  for (int i = 0; i < 2 * Scheduler::kMaxLosses; ++i) {
    const auto worker = Join();
    EXPECT_THAT(scheduler.Lease(worker), ElementsAre("a"));
    EXPECT_EQ(scheduler.RemoveWorker(worker, /*died=*/false), std::nullopt);
  }
}

TEST_F(SchedulerTest, ALateJobGetsAnEqualShareFromThenOn) {
  scheduler.AddTasks(1, Tasks("a", 50, 1));
  const auto worker = Join();
  for (int i = 0; i < 20; ++i) scheduler.Lease(worker);
  scheduler.AddTasks(2, Tasks("b", 50, 1));
  std::string order;
  for (int i = 0; i < 6; ++i) order += scheduler.Lease(worker).at(0).front();
  EXPECT_EQ(order, "bababa");
}

TEST_F(SchedulerTest, AStandbyWorkerServesOnlyAShortJobBesideALongOne) {
  const auto standby = Join(/*standby=*/true);
  scheduler.AddTasks(1, {Task("question", 0.5)});
  EXPECT_THAT(scheduler.Lease(standby), IsEmpty());
  scheduler.AddTasks(2, Tasks("grid", 10, 60));
  EXPECT_THAT(scheduler.Lease(standby), ElementsAre("question"));
  EXPECT_THAT(scheduler.Lease(standby), IsEmpty());
}

TEST_F(SchedulerTest, NamesTheAlgorithmThatNoWorkerOffers) {
  scheduler.AddTasks(1, {Task("a", 1, "exotic")});
  EXPECT_THAT(scheduler.Lease(Join()), IsEmpty());
  EXPECT_EQ(scheduler.Load(1).unoffered_algorithm, "exotic");
  scheduler.AddWorker({.algorithms = {"exotic"}});
  EXPECT_EQ(scheduler.Load(1).unoffered_algorithm, std::nullopt);
}

// Workers come, die and report while overlapping jobs come and go. A plain model says what must
// hold at each step.
TEST(SchedulerSimulation, EveryNeededTaskEndsOnceAndHasOneHolder) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scheduler scheduler;
    std::map<Scheduler::JobId, std::set<Digest>> needs;
    std::map<Scheduler::WorkerId, std::vector<Digest>> held;
    const auto pick = [&](auto& map) { return std::next(map.begin(), random.Below(map.size())); };
    const auto end = [&](const Digest& task) {
      for (const auto job : scheduler.End(task)) EXPECT_EQ(needs.at(job).erase(task), 1);
      for (const auto& [job, tasks] : needs) EXPECT_FALSE(tasks.contains(task));
    };
    const auto work = [&](Scheduler::WorkerId worker) {
      std::vector<Digest>& tasks = held[worker];
      if (!tasks.empty()) {
        if (scheduler.Claim(worker, tasks.back())) end(tasks.back());
        tasks.pop_back();
      }
      for (const Digest& task : scheduler.Reconcile(worker, tasks)) std::erase(tasks, task);
      if (!tasks.empty()) return;
      for (const std::string& name : scheduler.Lease(worker)) tasks.push_back(Digest::Of(name));
    };

    held[scheduler.AddWorker({.algorithms = {"usual"}})];
    for (Scheduler::JobId step = 1; step <= 150; ++step) {
      const uint32_t event = random.Below(10);
      if (event == 0) {
        for (int i = 0; i < 8; ++i) {
          const uint32_t number = random.Below(30);
          const Scheduler::Demand task = Task(absl::StrCat(number), 0.01 * (1 + number));
          needs[step].insert(task.id);
          scheduler.AddTasks(step, {task});
        }
      } else if (event == 1 && !needs.empty()) {
        scheduler.RemoveJob(needs.extract(pick(needs)).key());
      } else if (event == 2) {
        held[scheduler.AddWorker({.algorithms = {"usual"}})];
      } else if (event == 3 && held.size() > 1) {
        const auto culprit = scheduler.RemoveWorker(held.extract(pick(held)).key(), true);
        if (culprit) end(*culprit);
      } else {
        work(pick(held)->first);
      }

      std::set<Digest> needed;
      for (const auto& [job, tasks] : needs) {
        ASSERT_EQ(scheduler.OpenTasks(job), tasks.size());
        needed.insert(tasks.begin(), tasks.end());
      }
      size_t leases = 0;
      for (const auto& worker : scheduler.Workers()) leases += worker.leased_tasks;
      ASSERT_LE(leases, needed.size());
    }

    for (int round = 0; round < 60; ++round) {
      for (const auto& [worker, tasks] : held) work(worker);
    }
    for (const auto& [job, tasks] : needs) EXPECT_THAT(tasks, IsEmpty());
  }
}

}  // namespace
}  // namespace faultgrid
