#include "engine/learners/catalog.h"
#include "engine/learners/trees/tree.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleEq;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pointwise;

std::unique_ptr<Model> Train(const char* learner, const Dataset& data, size_t rows = SIZE_MAX) {
  std::vector<Row> train = data.AllRows();
  train.resize(std::min(rows, train.size()));
  return Must(Must(ParseLearner(learner)).Make()->Train(data, train, 0));
}

// The probability of the second class for `count` rows from `first`.
std::vector<double> Risks(const Model& model, std::span<const Column> columns, Row first,
                          size_t count) {
  std::vector<double> risks;
  for (Row row = first; row < first + count; ++row) {
    risks.push_back(Must(model.Predict(columns, std::vector{row}))[0][1]);
  }
  return risks;
}

// The same for some values of a table's one column.
std::vector<double> RisksAt(const char* learner, const Dataset& data, std::vector<double> values) {
  std::vector<Column> columns = {data.columns()[0]};
  columns[0].values = std::move(values);
  return Risks(*Train(learner, data), columns, 0, columns[0].values.size());
}

std::vector<size_t> TreeSizes(const char* learner, const Dataset& data) {
  const std::unique_ptr<Model> model = Train(learner, data);
  std::vector<size_t> sizes;
  for (const Tree& tree : dynamic_cast<const TreeEnsemble&>(*model).trees()) {
    sizes.push_back(tree.nodes.size());
  }
  return sizes;
}

// One column, from the number of rows with each value and label.
struct Repeat {
  double value;
  int label;
  size_t rows;
};
Dataset DatasetOfRepeats(const std::vector<Repeat>& repeats,
                         std::vector<std::string> categories = {}) {
  Column column = {.categories = std::move(categories)};
  std::vector<int> labels;
  for (const auto& [value, label, rows] : repeats) {
    column.values.insert(column.values.end(), rows, value);
    labels.insert(labels.end(), rows, label);
  }
  return Must(Dataset::Create({column}, labels, 2));
}

// Trains on 300 rows with gaps, repeats and nominal columns, and asks about the next eight.
std::vector<double> MixedTableRisks(const char* learner, int classes) {
  const Dataset data = RandomDataset({.rows = 400,
                                      .numeric_columns = 3,
                                      .nominal_columns = 3,
                                      .classes = classes,
                                      .missing_share = 0.1,
                                      .repeated_share = 0.2,
                                      .seed = classes == 2 ? 9U : 13U});
  return Risks(*Train(learner, data, 300), data.columns(), 300, 8);
}

auto Near(double tolerance, const std::vector<double>& expected) {
  return Pointwise(DoubleNear(tolerance), expected);
}

// WEKA's figures are from version 3.8.7.

TEST(C45, AgreesWithWeka) {
  EXPECT_THAT(MixedTableRisks("c45", 2), Near(1e-6, {0.860120, 0.860120, 0.171464, 0.860120,
                                                     0.860120, 0.733956, 0.860120, 0.046729}));
  EXPECT_THAT(MixedTableRisks("c45", 3), Near(1e-6, {0.135541, 0.868427, 0.868427, 0.135541,
                                                     0.086720, 0.052515, 0.052515, 0.052515}));
}

TEST(C45, CutsAtATrainingValueAndSharesAMissingOne) {
  const Dataset data = DatasetOfRepeats({{10, 0, 6}, {20, 1, 2}});
  EXPECT_THAT(RisksAt("c45", data, {10, 10.5, kMissing}), ElementsAre(0, 1, 0.25));
  EXPECT_THAT(RisksAt("c45:leaf=3", data, {10, 20}), Each(0.25));
}

TEST(C45, AnswersForAnUnseenCategoryWithTheParent) {
  const Dataset data = DatasetOfRepeats({{1, 0, 6}, {3, 1, 2}}, {"a", "b", "c", "d", "e"});
  EXPECT_THAT(RisksAt("c45", data, {0, 1, 2, 3, 4, kMissing}),
              ElementsAre(0.25, 0, 0.25, 1, 0.25, 0.25));
}

TEST(C45, PrunesMoreAtLowerConfidence) {
  const Dataset data = RandomDataset({.rows = 600, .numeric_columns = 2, .nominal_columns = 4});
  EXPECT_LT(TreeSizes("c45:confidence=0.001", data)[0], TreeSizes("c45:confidence=0.5", data)[0]);
}

TEST(AdaBoost, AgreesWithWeka) {
  EXPECT_THAT(MixedTableRisks("ab", 2), Near(1e-6, {0.985923, 0.995721, 0.013357, 0.878560,
                                                    0.878560, 0.536033, 0.868159, 0.036524}));
  EXPECT_THAT(MixedTableRisks("ab", 3), Near(1e-6, {0.276376, 0.625687, 0.625687, 0.276376,
                                                    0.168124, 0.412620, 0.112780, 0.112780}));
}

TEST(AdaBoost, AnswersWithALoneStumpsClassShares) {
  const Dataset data = DatasetOfRepeats({{10, 0, 3}, {10, 1, 1}, {20, 1, 4}});
  EXPECT_THAT(RisksAt("ab:rounds=1", data, {15, 15.1, kMissing}), ElementsAre(0.25, 1, 0.625));
}

TEST(AdaBoost, SetsOneCategoryAgainstTheRestAndMissingValuesApart) {
  const Dataset data =
      DatasetOfRepeats({{0, 0, 2}, {1, 1, 2}, {2, 0, 2}, {kMissing, 1, 1}}, {"a", "b", "c", "d"});
  EXPECT_THAT(RisksAt("ab", data, {0, 1, 2, 3, kMissing}), ElementsAre(0, 1, 0, 0, 1));
}

TEST(AdaBoost, SurvivesThousandsOfRounds) {
  const Dataset data = DatasetOfRepeats({{1, 0, 2}, {2, 1, 2}, {3, 0, 2}, {kMissing, 1, 1}});
  EXPECT_THAT(RisksAt("ab:rounds=5000", data, {1, 2, 3, kMissing}), Near(1e-9, {0, 1, 0, 1}));
}

TEST(RandomForest, AgreesWithWekaAsFarAsChanceAllows) {
  EXPECT_THAT(
      MixedTableRisks("rf:trees=1000", 2),
      Near(0.05, {0.531832, 0.998028, 0.057630, 0.978091, 0.641744, 0.277852, 0.835493, 0.080298}));
  EXPECT_THAT(
      MixedTableRisks("rf:trees=1000", 3),
      Near(0.05, {0.034958, 0.953736, 0.865180, 0.029759, 0.142529, 0.042988, 0.017952, 0.017126}));
}

TEST(RandomForest, PutsTheMidpointOnTheUpperSide) {
  const Dataset data = DatasetOfRepeats({{10, 0, 30}, {20, 1, 30}});
  EXPECT_THAT(RisksAt("rf", data, {14.999, 15}), ElementsAre(0, 1));
}

TEST(RandomForest, DrawsRepeatedRowsOneByOne) {
  const Dataset data = DatasetOfRepeats({{1, 0, 90}, {1, 1, 10}});
  EXPECT_THAT(RisksAt("rf", data, {1}), Near(0.01, {0.1}));
}

TEST(RandomForest, DrawsColumnsUntilOneHasGain) {
  std::vector<std::vector<double>> rows(60, std::vector<double>(30));
  std::vector<int> labels(60);
  for (int i = 0; i < 60; ++i) rows[i][17] = labels[i] = i % 2;
  EXPECT_THAT(TreeSizes("rf:features=1", DatasetOf(rows, labels)), Each(3));
}

TEST(RandomForest, ObeysItsLimits) {
  const Dataset data = RandomDataset({.rows = 200});
  EXPECT_THAT(TreeSizes("rf:trees=3:depth=1", data), ElementsAre(3, 3, 3));
  EXPECT_THAT(TreeSizes("rf:leaf=50", data), Each(testing::Le(7)));
}

TEST(RandomForest, StaysSmallWithManyCategories) {
  const Dataset data =
      DatasetOfRepeats({{7, 0, 30}, {9000, 1, 30}}, std::vector<std::string>(10000));
  EXPECT_THAT(TreeSizes("rf:trees=3", data), Each(testing::Lt(60)));
}

TEST(Xgboost, TakesOneNewtonStepInARound) {
  // Each side has gradients of 8 * 0.5 and second derivatives of 8 * 0.25.
  const Dataset data = DatasetOfRepeats({{10, 0, 8}, {20, 1, 8}});
  const double risk = 1 / (1 + std::exp(-0.5 * 4 / (2 + 3)));
  EXPECT_THAT(RisksAt("xgb:rounds=1:rate=0.5:lambda=3", data, {10, 20}),
              Near(1e-6, {1 - risk, risk}));
  EXPECT_THAT(RisksAt("xgb:leaf=3", data, {10, 20}), Each(DoubleEq(0.5)));
}

// Its figures are for the rows as they are, repeats unmerged.
TEST(Xgboost, AgreesWithThePythonPackage) {
  if (!Must(ParseLearner("xgb")).kind->version.ends_with("xgboost-1.7.4")) {
    GTEST_SKIP() << "the figures are XGBoost 1.7.4's";
  }
  EXPECT_THAT(MixedTableRisks("xgb", 2), Near(1e-5, {0.261566, 0.997157, 0.000504, 0.998850,
                                                     0.272414, 0.050404, 0.939891, 0.004623}));
  EXPECT_THAT(MixedTableRisks("xgb", 3), Near(1e-5, {0.000403, 0.998923, 0.998579, 0.000838,
                                                     0.008258, 0.000913, 0.000202, 0.000475}));
}

}  // namespace
}  // namespace faultgrid
