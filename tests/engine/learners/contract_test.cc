// What learner.h and learner_kind.h promise, checked for every learner in the catalog.

#include <limits>
#include <map>
#include <numeric>

#include "absl/strings/str_format.h"
#include "engine/evaluation/folds.h"
#include "engine/learners/catalog.h"
#include "engine/learners/saved_model.h"
#include "tests/support/datasets.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAreArray;
using ::testing::Ge;
using ::testing::Le;
using ::testing::Pointwise;

constexpr uint64_t kSeed = 7;
constexpr RandomTable kMixedTable = {.rows = 90,
                                     .numeric_columns = 4,
                                     .nominal_columns = 2,
                                     .classes = 3,
                                     .missing_share = 0.1,
                                     .repeated_share = 0.2};
constexpr RandomTable kPlainTable = {.rows = 90, .repeated_share = 0.2};

std::vector<Row> Rows(Row first, Row end) {
  std::vector<Row> rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::vector<Column> ColumnsIn(const Dataset& data) {
  return {data.columns().begin(), data.columns().end()};
}

class LearnerContract : public testing::TestWithParam<std::string> {
 protected:
  bool KnowsManyClasses() const { return GetParam() != "auto"; }

  RandomTable MixedTable() const {
    RandomTable table = kMixedTable;
    if (!KnowsManyClasses()) table.classes = 2;
    return table;
  }

  std::string Saved(const Model& model) const {
    ByteWriter out;
    Must(SaveModel(*choice_.kind, model, out));
    return out.bytes();
  }

  std::unique_ptr<Model> Train(const Dataset& data, const std::vector<Row>& rows) const {
    return Must(learner_->Train(data, rows, kSeed));
  }

  Probabilities Predict(const Dataset& data, const std::vector<Row>& train,
                        const std::vector<Row>& test) const {
    return Must(Train(data, train)->Predict(data.columns(), test));
  }

  void ExpectProbabilities(const Dataset& data, const std::vector<Row>& train) const {
    const Probabilities answer = Predict(data, train, data.AllRows());
    ASSERT_EQ(answer.rows(), data.rows());
    for (Row row = 0; row < data.rows(); ++row) {
      const std::vector<double> shares(answer[row].begin(), answer[row].end());
      ASSERT_EQ(shares.size(), data.classes());
      ASSERT_THAT(shares, Each(AllOf(Ge(0), Le(1)))) << "row " << row;
      ASSERT_NEAR(std::reduce(shares.begin(), shares.end()), 1, 1e-9) << "row " << row;
    }
  }

  // For each of three tables, a randomly weighted sum of all the probabilities.
  std::vector<double> Digests() const {
    std::vector<double> digests;
    for (const RandomTable& table :
         {kPlainTable, MixedTable(), {.rows = 300, .missing_share = 0.1}}) {
      const Dataset data = RandomDataset(table);
      const Probabilities answer = Predict(data, Rows(0, data.rows() / 2), data.AllRows());
      Random random(kSeed);
      double& digest = digests.emplace_back();
      for (Row row = 0; row < data.rows(); ++row) {
        for (const double probability : answer[row]) digest += probability * random.Uniform();
      }
    }
    return digests;
  }

  const LearnerChoice choice_ = Must(ParseLearner(GetParam()));
  const std::unique_ptr<Learner> learner_ = choice_.Make();
};

TEST_P(LearnerContract, GivesProbabilitiesOnAwkwardTables) {
  constexpr double kMax = std::numeric_limits<double>::max();
  constexpr double kTiny = std::numeric_limits<double>::denorm_min();
  const std::vector<int> labels = {0, 0, 0, 1, 1, 1, 0, 1};
  const std::vector<double> rising = {1, 2, 3, 4, 5, 6, 7, 8};
  const Column gaps = {"gaps", std::vector(8, kMissing)};
  const Column constant = {"constant", std::vector(8, 3.0)};
  const std::map<std::string, std::vector<Column>> tables = {
      {"only missing values", {gaps}},
      {"a column of missing values", {gaps, {"x", rising}}},
      {"only a constant", {constant}},
      {"a constant column", {constant, {"x", rising}}},
      {"a duplicated column", {{"x", rising}, {"y", rising}}},
      {"equal rows with opposite labels", {{"x", {1, 2, 3, 1, 2, 3, 1, 1}}}},
      {"a class without values", {{"x", {1, 2, 3, kMissing, kMissing, kMissing, 4, 5}}}},
      {"gaps outside training", {{"x", {1, 2, 3, 4, 5, 6, kMissing, kMissing}}}},
      {"unseen categories", {{"x", {1, 1, 1, 3, 3, kMissing, 0, 2}, {"a", "b", "c", "d", "e"}}}},
      {"one category", {{"x", {0, 0, 0, 0, 0, kMissing, 0, 0}, {"only"}}}},
      {"no known category", {{"x", gaps.values, {"a", "b"}}}},
      {"huge values", {{"x", {-kMax, -1e300, 0, 1e300, kMax / 2, kMax, 1, kMax}}}},
      {"huge values outside training", {{"x", {.1, .2, .3, .4, .5, .6, -kMax, kMax}}}},
      {"tiny values", {{"x", {0, 0, kTiny, 2 * kTiny, 3 * kTiny, 3 * kTiny, 1, -1}}}},
  };
  for (const auto& [name, columns] : tables) {
    SCOPED_TRACE(name);
    ExpectProbabilities(Must(Dataset::Create(columns, labels, 2)), Rows(0, 6));
  }
}

TEST_P(LearnerContract, GivesProbabilitiesWithClassesAbsentFromTraining) {
  for (const int classes : {2, 3, 8}) {
    if (classes > 2 && !KnowsManyClasses()) break;
    SCOPED_TRACE(classes);
    RandomTable table = MixedTable();
    table.rows = 40;
    table.classes = classes;
    const Dataset data = RandomDataset(table);
    ExpectProbabilities(data, data.AllRows());
    ExpectProbabilities(data, {5});
    for (const int absent : {0, classes - 1}) {
      std::vector<Row> rows = data.AllRows();
      std::erase_if(rows, [&](Row row) { return data.labels()[row] == absent; });
      ExpectProbabilities(data, rows);
    }
  }
}

TEST_P(LearnerContract, LearnsThreeClasses) {
  if (!KnowsManyClasses()) {
    const Dataset data = RandomDataset(kMixedTable);
    EXPECT_THAT(ErrorOf(learner_->Train(data, data.AllRows(), kSeed)),
                testing::HasSubstr("two classes"));
    return;
  }
  // Each class is high in a column of its own.
  Random random(kSeed);
  std::vector<std::vector<double>> rows;
  std::vector<int> labels;
  for (int i = 0; i < 150; ++i) {
    labels.push_back(i % 3);
    rows.push_back({random.Uniform(), random.Uniform(), random.Uniform(), random.Uniform()});
    rows.back()[i % 3] += 1.5;
  }
  const Probabilities answer = Predict(DatasetOf(rows, labels), Rows(0, 90), Rows(90, 150));
  int right = 0;
  for (size_t i = 0; i < answer.rows(); ++i) {
    right +=
        answer[i][labels[90 + i]] == std::ranges::max(answer[i]) && answer[i][labels[90 + i]] > 0.4;
  }
  EXPECT_GE(right, 57);
}

TEST_P(LearnerContract, AnswersEachRowAloneAndOutlivesItsData) {
  for (const RandomTable& table : {kPlainTable, MixedTable()}) {
    const std::unique_ptr<Model> model = Train(RandomDataset(table), Rows(0, 60));
    std::vector<Column> columns = ColumnsIn(RandomDataset(table));
    columns[0].values[70] = 1e6;  // Would widen a range that queries could change.
    std::vector<Row> rows = Rows(50, 90);
    Random(kSeed).Shuffle(rows);
    const Probabilities together = Must(model->Predict(columns, rows));
    for (size_t i = rows.size(); i-- > 0;) {
      const Probabilities alone = Must(model->Predict(columns, std::vector{rows[i]}));
      EXPECT_TRUE(std::ranges::equal(alone[0], together[i])) << "row " << rows[i];
    }
    EXPECT_EQ(Must(model->Predict(columns, {})).rows(), 0);
  }
}

TEST_P(LearnerContract, IgnoresRowsOutsideTraining) {
  for (const RandomTable& table : {kPlainTable, MixedTable()}) {
    const Dataset data = RandomDataset(table);
    // The held-out rows come first, so that they shift every rank and pattern number.
    std::vector<Column> columns = ColumnsIn(data);
    std::vector<int> labels(data.labels().begin(), data.labels().end());
    Random random(kSeed);
    for (Row row = 0; row < 30; ++row) {
      labels[row] = 0;
      for (Column& column : columns) {
        double& value = column.values[row];
        if (row % 3 == 0) {
          value = column.values[89 - row];
        } else if (random.Below(8) == 0) {
          value = kMissing;
        } else {
          value = column.nominal() ? random.Below(3) : 200 * random.Uniform() - 50;
        }
      }
    }
    const Dataset changed = Must(Dataset::Create(columns, labels, data.classes()));
    const std::vector<Row> all = data.AllRows();
    EXPECT_EQ(Must(Train(changed, Rows(30, 90))->Predict(columns, all)),
              Must(Train(data, Rows(30, 90))->Predict(columns, all)));
  }
}

TEST_P(LearnerContract, PredictsSplitsAsTrainAndPredictDoInAnyGrouping) {
  for (const RandomTable& table : {kPlainTable, MixedTable()}) {
    const Dataset data = RandomDataset(table);
    std::vector<Split> splits = Must(MakeSplits(data, {.count = 5, .seed = kSeed}, 0, 5));
    splits.push_back({.train = Rows(0, 7), .test = Rows(7, 90), .seed = 1});
    std::vector<Probabilities> expected;
    for (const Split& split : splits) {
      const auto model = Must(learner_->Train(data, split.train, split.seed));
      expected.push_back(Must(model->Predict(data.columns(), split.test)));
    }
    for (const auto& [first, count] : {std::pair{0, 6}, {0, 1}, {1, 2}, {3, 3}}) {
      EXPECT_THAT(Must(learner_->PredictSplits(data, std::span(splits).subspan(first, count))),
                  ElementsAreArray(&expected[first], count))
          << count << " splits from " << first;
    }
  }
}

TEST_P(LearnerContract, PredictsTheSameAfterSavingAndLoading) {
  const Dataset data = RandomDataset(MixedTable());
  const auto model = Train(data, Rows(0, 60));
  const std::string bytes = Saved(*model);
  ByteReader in(bytes);
  const auto loaded = Must(LoadModel(in, data.columns(), data.classes()));
  EXPECT_TRUE(in.at_end());
  EXPECT_EQ(Must(loaded->Predict(data.columns(), data.AllRows())),
            Must(model->Predict(data.columns(), data.AllRows())));
}

TEST_P(LearnerContract, RefusesCutBytesAndSurvivesDamagedOnes) {
  const Dataset data = RandomDataset(MixedTable());
  const std::string bytes = Saved(*Train(data, Rows(0, 20)));
  Random random(kSeed);
  for (int trial = 0; trial < 100; ++trial) {
    ByteReader cut(absl::string_view(bytes).substr(0, random.Below(bytes.size())));
    ASSERT_FALSE(LoadModel(cut, data.columns(), data.classes()).ok());

    std::string damaged = bytes;
    damaged[random.Below(bytes.size())] = static_cast<char>(random.Next());
    ByteReader in(damaged);
    const auto model = LoadModel(in, data.columns(), data.classes());
    const absl::Status status =
        model.ok() ? (*model)->Predict(data.columns(), data.AllRows()).status() : model.status();
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << status;
  }
}

TEST_P(LearnerContract, DescribesItself) {
  const LearnerKind& kind = *choice_.kind;
  for (const Parameter& parameter : kind.parameters) {
    EXPECT_THAT(parameter.default_value, AllOf(Ge(parameter.min), Le(parameter.max)));
    EXPECT_FALSE(parameter.meaning.empty());
  }
  const double small = kind.seconds_per_fold(choice_.settings, {100, 100, 20});
  EXPECT_GT(small, 0);
  EXPECT_GT(kind.seconds_per_fold(choice_.settings, {10000, 10000, 20}), small);
}

// Stored results are reused while a learner's version stands, so its outputs must stand too.
TEST_P(LearnerContract, KeepsItsOutputsUntilItsVersionChanges) {
  struct Record {
    std::string version;
    std::vector<double> digests;
  };
  const std::map<std::string, Record> records = {
      {"nb", {"1", {45.773567, 48.231178, 146.165144}}},
      {"rf", {"1", {46.120918, 46.349870, 144.866866}}},
      {"c45", {"1", {46.996106, 46.559029, 144.243860}}},
      {"knn", {"1", {45.410988, 46.077354, 146.676896}}},
      {"svm", {"1", {45.881591, 44.987379, 146.368625}}},
      {"mlp", {"1", {47.172693, 47.317547, 145.019180}}},
      {"ab", {"1", {45.972869, 45.703071, 144.837598}}},
      {"xgb", {"1+xgboost-1.7.4", {46.478953, 47.818679, 144.423246}}},
      {"auto", {"1", {46.091896, 47.535508, 145.476239}}},
  };

  const std::vector<double> digests = Digests();
  const std::string& version = choice_.kind->version;
  SCOPED_TRACE(absl::StrFormat(R"(now: {"%s", {"%s", {%.6f, %.6f, %.6f}}},)", GetParam(), version,
                               digests[0], digests[1], digests[2]));

  ASSERT_TRUE(records.contains(GetParam())) << "record the new learner";
  const Record& record = records.at(GetParam());
  ASSERT_EQ(OwnVersion(version), OwnVersion(record.version)) << "record the new version";
  if (version != record.version)
    GTEST_SKIP() << "recorded with another library: " << record.version;
  // Instruction sets round differently.
  OnEachVectorTarget([&] {
    EXPECT_THAT(Digests(), Pointwise(DoubleNear(1e-3), record.digests)) << "raise the version";
  });
}

std::vector<std::string> LearnerNames() {
  std::vector<std::string> names;
  for (const LearnerKind& kind : AllLearnerKinds()) names.push_back(kind.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(All, LearnerContract, testing::ValuesIn(LearnerNames()),
                         [](const auto& learner) { return learner.param; });

}  // namespace
}  // namespace faultgrid
