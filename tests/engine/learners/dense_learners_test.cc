// Cases for nb, svm and mlp that can be worked by hand.

#include "engine/learners/catalog.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

// What the learner, trained on all of `data`, says of one new row.
std::vector<double> Answer(absl::string_view learner, const Dataset& data,
                           const std::vector<double>& values) {
  std::vector<Column> columns(data.columns().begin(), data.columns().end());
  for (size_t j = 0; j < columns.size(); ++j) columns[j].values = {values[j]};
  const auto model = Must(Must(ParseLearner(learner)).Make()->Train(data, data.AllRows(), 1));
  const Probabilities answer = Must(model->Predict(columns, std::vector<Row>{0}));
  return {answer[0].begin(), answer[0].end()};
}

TEST(NaiveBayes, WeighsTheNormalMassOfAValuesBin) {
  // Bins are 2 wide, so 4.6 is in bin 2. Its mass is 0.23705 for a mean of 1 and a variance of 2/3,
  // and 0.47725 for 2.5 and 1/4. The priors are 4 to 3.
  const Dataset data = DatasetOf({{0}, {2}, {4}, {4}, {6}}, {0, 0, 0, 1, 1});
  EXPECT_NEAR(Answer("nb", data, {4.6})[1], 0.6016, 1e-4);
  EXPECT_DOUBLE_EQ(Answer("nb", data, {kMissing})[1], 3.0 / 7);
  // Both classes get the least mass.
  EXPECT_NEAR(Answer("nb", data, {1e300})[1], 3.0 / 7, 1e-12);
}

TEST(NaiveBayes, StartsCountsAtOneAndSkipsMissingValues) {
  // 5/8 * 3/6 against 3/8 * 1/5.
  const Dataset data = Must(Dataset::Create({{"kind", {0, 0, 1, kMissing, 1, 2}, {"a", "b", "c"}}},
                                            {0, 0, 0, 0, 1, 1}, 2));
  EXPECT_NEAR(Answer("nb", data, {0})[1], 6.0 / 31, 1e-12);
}

TEST(NaiveBayes, DoesNotFavourAClassThatItHasNotSeen) {
  const Dataset data = DatasetOf({{0}, {1}, {2}}, {1, 1, 1});
  EXPECT_DOUBLE_EQ(Answer("nb", data, {0})[1], 0.8);
}

TEST(Svm, CountsRepeatedRowsInFull) {
  // The weight is the lone row's cost, up to 2, and the repeated row stays on its margin.
  const Dataset data = DatasetOf({{0}, {0}, {0}, {10}}, {0, 0, 0, 1});
  EXPECT_THAT(Answer("svm:c=0.5", data, {19}), ElementsAre(1, 0));
  EXPECT_THAT(Answer("svm:c=0.5", data, {21}), ElementsAre(0, 1));
  EXPECT_THAT(Answer("svm:c=100", data, {6}), ElementsAre(0, 1));
}

TEST(Svm, SharesOutTheVotesOfAllPairs) {
  const Dataset data = DatasetOf({{0}, {5}, {10}}, {0, 1, 2});
  EXPECT_THAT(Answer("svm:c=100", data, {6}), Pointwise(DoubleEq(), {0.0, 2.0 / 3, 1.0 / 3}));
}

TEST(Svm, HoldsNoContestBetweenTwoAbsentClasses) {
  const Dataset data = DatasetOf({{0}, {5}}, {2, 2});
  EXPECT_THAT(Answer("svm", data, {6}), ElementsAre(0, 0, 1));
}

TEST(Mlp, LearnsExclusiveOr) {
  const Dataset data = DatasetOf({{0, 0}, {0, 1}, {1, 0}, {1, 1}}, {0, 1, 1, 0});
  const absl::string_view learner = "mlp:hidden=8:epochs=20000:rate=0.6:momentum=0.7";
  EXPECT_LT(Answer(learner, data, {1, 1})[1], 0.1);
  EXPECT_GT(Answer(learner, data, {0, 1})[1], 0.9);
}

TEST(Mlp, RefusesANetworkTooLargeToHold) {
  const Dataset data = RandomDataset({.rows = 2, .numeric_columns = 3000});
  EXPECT_THAT(ErrorOf(Must(ParseLearner("mlp")).Make()->Train(data, data.AllRows(), 1)),
              HasSubstr("mlp:hidden="));
}

}  // namespace
}  // namespace faultgrid
