#include "coordinator/coordinator.h"

#include "base/messages.h"
#include "engine/learners/catalog.h"
#include "protocol/algorithms.h"
#include "tests/support/status.h"
#include "tests/support/temporary_folder.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// A real store and coordinator. The test plays the worker, and makes up the scores.
class CoordinatorTest : public ::testing::Test {
 protected:
  void SetUp() override { Restart(); }

  void Restart() {
    coordinator.reset();
    store.reset();
    store = Must(Store::Open(folder.path()));
    coordinator = Must(Coordinator::Start(*store));
    worker = Join();
  }

  Coordinator::WorkerId Join() {
    v1::WorkerHello hello;
    for (const LearnerKind& kind : LearnerKinds())
      hello.add_algorithms(CrossValidateAlgorithm(kind));
    return coordinator->Join(hello);
  }

  v1::JobSpec Grid(const std::vector<std::string>& tables,
                   const std::vector<std::string>& learners = {"nb"}) {
    v1::JobSpec spec;
    v1::GridSpec& grid = *spec.mutable_grid();
    for (const std::string& name : tables) {
      Changes changes;
      changes.PutBlob(Digest::Of(name), name);
      Must(store->Stage(changes));
      v1::TableInfo& table = *grid.add_tables();
      table.set_name(name);
      table.set_blob(Digest::Of(name).bytes());
    }
    grid.mutable_learners()->Add(learners.begin(), learners.end());
    grid.mutable_folds()->set_count(10);
    grid.set_repeats(1);
    grid.set_skip_meta_features(true);
    return spec;
  }

  v1::Job Submit(const v1::JobSpec& spec) {
    return Must(coordinator->SubmitJob(std::to_string(++requests), spec));
  }

  v1::Job Job(JobId id) { return Must(coordinator->GetJob(id, absl::ZeroDuration())); }

  v1::JobAnswer Answer(JobId id) {
    return Must(ParseMessage<v1::JobAnswer>(Must(coordinator->GetAnswer(id))));
  }

  // The first task of a new lease.
  std::string Lease() { return Must(coordinator->Exchange(worker, {})).leases(0); }

  void Report(const std::string& task, v1::Outcome outcome) {
    outcome.set_task_id(Digest::Of(task).bytes());
    v1::WorkRequest request;
    *request.add_outcomes() = std::move(outcome);
    request.set_leaving(true);  // So that it does not wait for more.
    Must(coordinator->Exchange(worker, request));
  }

  void Score(const std::string& task, double auc) {
    v1::Outcome outcome;
    outcome.mutable_result()->mutable_scores()->set_auc(auc);
    Report(task, outcome);
  }

  // The AUC of each finished cell.
  std::vector<double> Scores(JobId id) {
    std::vector<double> scores;
    const v1::JobAnswer answer = Answer(id);
    for (const v1::MetaBaseRow& row : answer.grid().meta_base().rows()) {
      for (const v1::Cell& cell : row.cells()) scores.push_back(cell.scores().auc());
    }
    return scores;
  }

  TemporaryFolder folder;
  std::unique_ptr<Store> store;
  std::unique_ptr<Coordinator> coordinator;
  Coordinator::WorkerId worker = 0;
  int requests = 0;
};

TEST_F(CoordinatorTest, ARestartKeepsAcknowledgedResultsAndResumesTheRest) {
  const JobId id = Submit(Grid({"a", "b"})).id();
  Score(Lease(), 0.75);
  Restart();
  EXPECT_THAT(Scores(id), ElementsAre(0.75));
  Score(Lease(), 0.5);
  EXPECT_EQ(Job(id).state(), v1::JOB_STATE_SUCCEEDED);
  Restart();
  EXPECT_THAT(Scores(id), ElementsAre(0.75, 0.5));
}

TEST_F(CoordinatorTest, TheFirstResultStands) {
  const JobId id = Submit(Grid({"a", "b"})).id();
  const std::string task = Lease();
  Score(task, 0.75);
  Score(task, 0.25);
  EXPECT_THAT(Scores(id), ElementsAre(0.75));
}

TEST_F(CoordinatorTest, ARepeatedRequestGivesTheSameJobEvenAfterARestart) {
  const JobId id = Must(coordinator->SubmitJob("once", Grid({"a"}))).id();
  Restart();
  EXPECT_EQ(Must(coordinator->SubmitJob("once", Grid({"a"}))).id(), id);
  EXPECT_EQ(Must(coordinator->ListJobs(100)).size(), 1);
}

TEST_F(CoordinatorTest, AFailureIsNamedAndIsNotCached) {
  const JobId id = Submit(Grid({"a", "b"})).id();
  v1::Outcome failure;
  failure.set_error("it broke");
  Report(Lease(), failure);
  Score(Lease(), 0.5);
  EXPECT_EQ(Job(id).state(), v1::JOB_STATE_FAILED);
  EXPECT_THAT(Answer(id).failures(), ElementsAre("nb on a failed: it broke"));
  EXPECT_THAT(Scores(id), ElementsAre(0.5));

  const JobId again = Submit(Grid({"a", "b"})).id();
  Score(Lease(), 0.75);
  EXPECT_EQ(Job(again).progress().computed_tasks(), 1);
  EXPECT_THAT(Scores(again), ElementsAre(0.75, 0.5));
}

TEST_F(CoordinatorTest, ATaskThatKeepsKillingWorkersFailsItsJob) {
  const JobId id = Submit(Grid({"a"})).id();
  for (int i = 0; i < Scheduler::kMaxLosses; ++i) {
    Lease();
    coordinator->Leave(worker, /*died=*/true);
    worker = Join();
  }
  EXPECT_THAT(Job(id).error(), HasSubstr("nb on a failed: 3 workers died"));
}

TEST_F(CoordinatorTest, CancellingAndDeletingAJobSparesWhatAnotherNeeds) {
  const JobId first = Submit(Grid({"a", "b"})).id();
  Score(Lease(), 0.75);
  const JobId second = Submit(Grid({"a", "b"})).id();
  EXPECT_TRUE(absl::IsFailedPrecondition(coordinator->DeleteJob(first)));
  EXPECT_EQ(Must(coordinator->CancelJob(first)).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_THAT(Scores(first), ElementsAre(0.75));
  Must(coordinator->DeleteJob(first));
  Score(Lease(), 0.5);
  EXPECT_THAT(Scores(second), ElementsAre(0.75, 0.5));
  EXPECT_TRUE(absl::IsNotFound(coordinator->GetAnswer(first).status()));
}

TEST_F(CoordinatorTest, ADeletedJobsIdIsNotUsedAgain) {
  const JobId id = Submit(Grid({"a"})).id();
  Must(coordinator->CancelJob(id));
  Must(coordinator->DeleteJob(id));
  Restart();
  EXPECT_GT(Submit(Grid({"a"})).id(), id);
}

TEST_F(CoordinatorTest, RefusesABadSpecWithoutMakingAJob) {
  v1::JobSpec without_blob = Grid({"a"});
  without_blob.mutable_grid()->mutable_tables(0)->set_blob(Digest::Of("other").bytes());
  v1::JobSpec one_fold = Grid({"a"});
  one_fold.mutable_grid()->mutable_folds()->set_count(1);
  for (const v1::JobSpec& spec : {v1::JobSpec(), Grid({}), Grid({"a"}, {"oracle"}),
                                  Grid({"a"}, {"nb", "NB"}), without_blob, one_fold}) {
    EXPECT_TRUE(absl::IsInvalidArgument(coordinator->SubmitJob("request", spec).status()));
  }
  EXPECT_THAT(Must(coordinator->ListJobs(100)), IsEmpty());
}

TEST_F(CoordinatorTest, NearTiesShareAWinAndExactTiesARank) {
  const JobId id = Submit(Grid({"a"}, {"knn:k=2", "knn:k=3", "knn:k=4", "knn:k=5"})).id();
  const std::map<std::string, double> aucs = {
      {"knn:k=2", 0.7}, {"knn:k=3", 0.802}, {"knn:k=4", 0.8}, {"knn:k=5", 0.7}};
  for (size_t i = 0; i < aucs.size(); ++i) {
    const std::string task = Lease();
    Score(task, aucs.at(Must(ParseMessage<v1::Task>(task)).cross_validate().learner()));
  }
  std::vector<std::tuple<std::string, double, int>> standings;
  const v1::JobAnswer answer = Answer(id);
  for (const v1::Standing& one : answer.grid().comparisons(0).standings()) {
    standings.emplace_back(one.learner(), one.mean_rank(), one.wins());
  }
  EXPECT_THAT(standings, ElementsAre(std::tuple("knn:k=3", 1, 1), std::tuple("knn:k=4", 2, 1),
                                     std::tuple("knn:k=2", 3.5, 0), std::tuple("knn:k=5", 3.5, 0)));
}

}  // namespace
}  // namespace faultgrid
