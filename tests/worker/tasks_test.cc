#include "worker/tasks/tasks.h"

#include <map>
#include <numeric>

#include "absl/strings/str_join.h"
#include "base/messages.h"
#include "protocol/algorithms.h"
#include "protocol/table_message.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::HasSubstr;

class TasksTest : public ::testing::Test {
 protected:
  std::string Put(const std::string& blob) {
    blobs[Digest::Of(blob)] = blob;
    return Digest::Of(blob).bytes();
  }

  std::string PutTable(const RandomTable& shape) {
    const Dataset data = RandomDataset(shape);
    std::vector<Row> numbers(data.rows());
    std::iota(numbers.begin(), numbers.end(), 1);
    return Put(ToMessage(data, numbers).SerializeAsString());
  }

  absl::StatusOr<TaskOutput> Predict(const std::string& table, const char* learner, int first,
                                     int last) {
    v1::Task task;
    v1::CrossValidateTask& part = *task.mutable_cross_validate();
    part.set_table(table);
    part.set_learner(learner);
    part.mutable_folds()->set_count(5);
    part.set_first_fold(first);
    part.set_last_fold(last);
    return RunTask(task, inputs);
  }

  absl::StatusOr<TaskOutput> Pool(const std::string& table, const std::vector<TaskOutput>& parts) {
    v1::Task task;
    task.mutable_pool_folds()->set_table(table);
    for (const TaskOutput& part : parts) task.mutable_pool_folds()->add_parts(Put(part.artifact));
    return RunTask(task, inputs);
  }

  std::map<Digest, std::string> blobs;
  int fetches = 0;
  // Room for two of the tables below.
  Inputs inputs{[this](const Digest& hash) { return ++fetches, blobs.at(hash); }, 30'000};
};

TEST_F(TasksTest, PooledFoldsEqualOneTaskByteForByte) {
  const std::string table = PutTable({.nominal_columns = 1, .missing_share = 0.1});
  for (const char* learner : {"rf:trees=5", "mlp:epochs=5"}) {
    const TaskOutput whole = Must(Predict(table, learner, 0, 5));
    const TaskOutput pooled = Must(
        Pool(table, {Must(Predict(table, learner, 0, 2)), Must(Predict(table, learner, 2, 5))}));
    EXPECT_EQ(pooled.artifact, whole.artifact);
    EXPECT_EQ(pooled.result.scores().auc(), whole.result.scores().auc());
  }
}

TEST_F(TasksTest, PoolingRefusesAMissingFold) {
  const std::string table = PutTable({});
  EXPECT_TRUE(absl::IsDataLoss(Pool(table, {Must(Predict(table, "nb", 0, 4))}).status()));
}

// If this fails, the folds or the measures have changed: raise the version, and record anew.
TEST_F(TasksTest, TheEvaluationGivesWhatItsVersionGave) {
  const TaskOutput output = Must(Predict(PutTable({.repeated_share = 0.3}), "knn", 0, 5));
  EXPECT_STREQ(kEvaluationVersion, "1");
  EXPECT_EQ(
      Digest::Of(absl::StrJoin(Must(ParseMessage<v1::OutOfFold>(output.artifact)).folds(), ""))
          .Hex()
          .substr(0, 12),
      "cbd24d3146d8");
  EXPECT_NEAR(output.result.scores().auc(), 0.876696833, 1e-9);
  EXPECT_NEAR(output.result.scores().balance(), 0.852019508, 1e-9);
}

TEST_F(TasksTest, ABlobThatIsNoTableFailsTheTask) {
  v1::Table table;
  table.add_labels(0);
  table.add_columns()->add_ranks(7);
  EXPECT_THAT(ErrorOf(Predict(Put(table.SerializeAsString()), "nb", 0, 5)), HasSubstr("rank"));
  EXPECT_THAT(ErrorOf(Predict(Put("\xff\xff"), "nb", 0, 5)), HasSubstr("damaged"));
}

TEST_F(TasksTest, TheCacheDropsTheTableThatWasUsedLongestAgo) {
  const std::string a = PutTable({.seed = 1});
  const std::string b = PutTable({.seed = 2});
  const std::string c = PutTable({.seed = 3});
  for (const std::string& table : {a, b, a, c, a}) Must(inputs.Table(table));
  EXPECT_EQ(fetches, 3);
  Must(inputs.Table(b));
  EXPECT_EQ(fetches, 4);
}

}  // namespace
}  // namespace faultgrid
