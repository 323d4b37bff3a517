#include <array>
#include <cmath>

#include "engine/evaluation/cross_validation.h"
#include "engine/evaluation/folds.h"
#include "engine/evaluation/measures.h"
#include "engine/learners/catalog.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::AnyOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::NanSensitiveDoubleEq;
using ::testing::Pointwise;
using ::testing::SizeIs;

std::vector<int> RowsPerFold(const Dataset& data, const FoldOptions& options, int label) {
  std::vector<int> rows(options.count);
  for (Row row = 0; const int fold : AssignFolds(data, options)) {
    rows[fold] += data.labels()[row++] == label;
  }
  return rows;
}

TEST(Folds, DealtRuleTakesDefectiveRowsFirstAndCarriesOn) {
  const Dataset data = DatasetOf({{0}, {1}, {2}, {3}, {4}, {5}, {6}}, {0, 1, 0, 0, 1, 0, 0});
  EXPECT_THAT(AssignFolds(data, {.rule = FoldRule::kDealt, .count = 3}),
              ElementsAre(2, 0, 0, 1, 1, 2, 0));
}

TEST(Folds, GroupedRuleKeepsEqualRowsTogether) {
  const Dataset data = RandomDataset({.rows = 400, .missing_share = 0.1, .repeated_share = 0.6});
  const std::vector<int> folds = AssignFolds(data, {});
  for (Row row = 0; row < data.rows(); ++row) {
    EXPECT_EQ(folds[row], folds[data.patterns().first_row[data.patterns().of_row[row]]]);
  }
}

TEST(Folds, GroupedRuleSpreadsEachClassEvenly) {
  std::vector<std::vector<double>> rows;
  std::vector<int> labels;
  for (int row = 0; row < 107; ++row) {
    rows.push_back({1.0 * row});
    labels.push_back(row < 13 ? kDefective : kClean);
  }
  const Dataset data = DatasetOf(rows, labels);
  EXPECT_THAT(RowsPerFold(data, {}, kDefective), Each(AnyOf(1, 2)));
  EXPECT_THAT(RowsPerFold(data, {}, kClean), Each(AnyOf(9, 10)));
}

TEST(Folds, OnlyTheGroupedRuleDependsOnTheSeed) {
  const Dataset data = RandomDataset({});
  EXPECT_EQ(AssignFolds(data, {.seed = 1}), AssignFolds(data, {.seed = 1}));
  EXPECT_NE(AssignFolds(data, {.seed = 1}), AssignFolds(data, {.seed = 2}));
  EXPECT_EQ(AssignFolds(data, {.rule = FoldRule::kDealt, .seed = 1}),
            AssignFolds(data, {.rule = FoldRule::kDealt, .seed = 2}));
}

TEST(Folds, SplitsTestEachRowOnceAndNeverTrainOnIt) {
  const Dataset data = RandomDataset({.repeated_share = 0.3});
  std::vector<int> times_tested(data.rows());
  for (const Split& split : Must(MakeSplits(data, {}, 0, 10))) {
    std::vector<Row> both(split.train.size() + split.test.size());
    std::ranges::merge(split.train, split.test, both.begin());
    EXPECT_EQ(both, data.AllRows());
    for (const Row row : split.test) ++times_tested[row];
  }
  EXPECT_THAT(times_tested, Each(1));
}

TEST(Folds, EmptyFoldsAreLeftOutAndASingleGroupIsRefused) {
  EXPECT_THAT(Must(MakeSplits(DatasetOf({{1}, {2}, {2}, {3}}, {0, 1, 0, 1}), {}, 0, 10)),
              SizeIs(3));
  EXPECT_THAT(ErrorOf(MakeSplits(DatasetOf({{1}, {1}}, {0, 1}), {}, 0, 10)),
              HasSubstr("same metrics"));
}

TEST(CrossValidation, ARowIsNotItsOwnNeighbour) {
  // Labels alternate along a line, so the nearest other rows are always wrong.
  const Dataset data = DatasetOf({{0}, {1}, {2}, {3}, {4}, {5}}, {0, 1, 0, 1, 0, 1});
  const auto learner = Must(ParseLearner("knn")).Make();
  EXPECT_EQ(Auc(Must(CrossValidate(data, *learner, {.count = 6}, 0, 6)).risks, data.labels()), 0);
}

TEST(CrossValidation, ARangeOfFoldsGivesItsPartOfTheWhole) {
  const Dataset data = RandomDataset({});
  const auto learner = Must(ParseLearner("rf:trees=3")).Make();
  const FoldOptions options{.count = 5, .seed = 7};
  std::vector<double> expected = Must(CrossValidate(data, *learner, options, 0, 5)).risks;
  for (Row row = 0; const int fold : AssignFolds(data, options)) {
    if (fold < 2 || fold >= 4) expected[row] = kMissing;
    ++row;
  }
  EXPECT_THAT(Must(CrossValidate(data, *learner, options, 2, 4)).risks,
              Pointwise(NanSensitiveDoubleEq(), expected));
}

TEST(Measures, AucCountsOrderedPairsAndHalfOfEachTie) {
  // Of six pairs, four are in order and one is tied.
  EXPECT_DOUBLE_EQ(Auc(std::array{0.9, 0.4, 0.4, 0.6, 0.1}, std::array{1, 1, 0, 0, 0}), 4.5 / 6);
  EXPECT_EQ(Auc(std::array{0.3, 0.3, 0.3}, std::array{1, 0, 0}), 0.5);
}

TEST(Measures, BalanceIsOneLessTheScaledDistanceFromTheIdeal) {
  // A risk at the threshold is not flagged: recall is 1/2, and false alarms are 1/4.
  const std::array risks = {0.9, 0.5, 0.7, 0.5, 0.2, 0.1};
  const std::array labels = {1, 1, 0, 0, 0, 0};
  EXPECT_DOUBLE_EQ(Balance(risks, labels), 1 - std::sqrt((0.25 + 0.0625) / 2));
  EXPECT_DOUBLE_EQ(Balance(risks, labels, 0.4), 1 - std::sqrt(0.25 / 2));
}

TEST(Measures, AreUndefinedWithOneClass) {
  for (const int label : {kClean, kDefective}) {
    EXPECT_THAT(Auc(std::array{0.2, 0.8}, std::array{label, label}), IsNan());
    EXPECT_THAT(Balance(std::array{0.2, 0.8}, std::array{label, label}), IsNan());
  }
}

}  // namespace
}  // namespace faultgrid
