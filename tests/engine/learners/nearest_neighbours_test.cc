#include "engine/learners/nearest_neighbours.h"

#include <algorithm>
#include <cmath>

#include "engine/evaluation/cross_validation.h"
#include "engine/evaluation/measures.h"
#include "tests/support/datasets.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

std::unique_ptr<Learner> Knn(int k) { return NearestNeighboursKind().make({{"k", k}}); }

std::vector<double> ToVector(std::span<const double> values) {
  return {values.begin(), values.end()};
}

double RiskOf(const std::vector<double>& query, const Dataset& data, int k = 1) {
  const auto model = Must(Knn(k)->Train(data, data.AllRows(), 0));
  return Must(model->Predict(ColumnsOf({query}), std::vector<Row>{0}))[0][kDefective];
}

// The definition, followed row by row.
std::vector<double> PlainVote(const Dataset& data, const Split& split, Row query, size_t k) {
  std::vector<double> squares(split.train.size());
  for (const Column& column : data.columns()) {
    double low = column.values[query];
    double high = low;
    for (const Row row : split.train) {
      low = std::fmin(low, column.values[row]);
      high = std::fmax(high, column.values[row]);
    }
    const auto scaled = [&](Row row) { return (column.values[row] - low) / (high - low); };
    for (size_t i = 0; i < squares.size(); ++i) {
      const double a = scaled(query);
      const double b = scaled(split.train[i]);
      const double known = std::fmax(a, b);
      const double unknown = IsMissing(known) ? 1 : std::max(known, 1 - known);
      squares[i] += column.nominal() ? a != b : std::pow(IsMissing(a - b) ? unknown : a - b, 2);
    }
  }
  std::vector<double> sorted = squares;
  std::ranges::nth_element(sorted, sorted.begin() + k - 1);
  std::vector<double> votes(data.classes(), 1.0 / squares.size());
  double total = votes[0] * data.classes();
  for (size_t i = 0; i < squares.size(); ++i) {
    if (squares[i] > sorted[k - 1] * (1 + 1e-12)) continue;
    ++votes[data.labels()[split.train[i]]];
    ++total;
  }
  for (double& share : votes) share /= total;
  return votes;
}

TEST(NearestNeighbours, EachClassStartsWithOneOverTheRows) {
  const Dataset data = DatasetOf({{0}, {1}, {5}, {9}}, {0, 0, 1, 0});
  EXPECT_DOUBLE_EQ(RiskOf({4}, data), 1.25 / 1.5);
  EXPECT_DOUBLE_EQ(RiskOf({4}, data, 2), 1.25 / 2.5);
  EXPECT_DOUBLE_EQ(RiskOf({4}, data, 1000), 1.25 / 4.5);
}

TEST(NearestNeighbours, AllRowsTiedForTheLastPlaceVote) {
  // In binary, 0.3 - 0.2 is not 0.2 - 0.1.
  const Dataset data = DatasetOf({{0.1}, {0.3}, {0.3}, {0.8}}, {0, 1, 1, 0});
  EXPECT_DOUBLE_EQ(RiskOf({0.2}, data), 2.25 / 3.5);
}

TEST(NearestNeighbours, AQueryWidensTheRangesForItselfAlone) {
  // On the training ranges, the 10 would outweigh the second column.
  const Dataset data = DatasetOf({{0, 0}, {1, 1}}, {1, 0});
  EXPECT_EQ(RiskOf({10, 0}, data), 0.75);

  const auto model = Must(Knn(1)->Train(data, data.AllRows(), 0));
  const std::vector<Column> queries = ColumnsOf({{10, 0}, {0.9, 0.4}});
  EXPECT_EQ(Must(model->Predict(queries, std::vector<Row>{0, 1}))[1][kDefective], 0.25);
}

TEST(NearestNeighbours, AMissingValueIsAsFarAwayAsItCouldBe) {
  const Dataset data = DatasetOf({{0}, {4}, {10}, {kMissing}}, {0, 1, 0, 0});
  EXPECT_DOUBLE_EQ(RiskOf({kMissing}, data), 1.25 / 1.5);
}

TEST(NearestNeighbours, EmptyConstantAndHugeColumnsDoNoHarm) {
  const Dataset data = DatasetOf({{kMissing, 7, -1e308}, {kMissing, 7, 1e308}}, {0, 1});
  EXPECT_EQ(RiskOf({kMissing, 7, 1e307}, data), 0.75);
  EXPECT_EQ(RiskOf({3, 8, -1.7e308}, data), 0.25);
}

TEST(NearestNeighbours, AgreesWithThePlainDefinition) {
  for (const RandomTable& table :
       {RandomTable{.rows = 1500, .numeric_columns = 3, .repeated_share = 0.1},
        RandomTable{.rows = 200, .numeric_columns = 1},
        RandomTable{.rows = 40, .numeric_columns = 12},
        RandomTable{.nominal_columns = 2, .classes = 4, .missing_share = 0.15}}) {
    const Dataset data = RandomDataset(table);
    Split split;
    for (const Row row : data.AllRows()) {
      (row % 2 == 0 && row < 60 ? split.test : split.train).push_back(row);
    }
    for (const int k : {1, 5}) {
      std::vector<std::vector<double>> expected;
      expected.reserve(split.test.size());
      for (const Row row : split.test) expected.push_back(PlainVote(data, split, row, k));
      OnEachVectorTarget([&] {
        const Probabilities actual = Must(Knn(k)->PredictSplits(data, {&split, 1})).front();
        for (size_t i = 0; i < expected.size(); ++i) {
          EXPECT_THAT(ToVector(actual[i]), Pointwise(DoubleNear(1e-12), expected[i]));
        }
      });
    }
  }
}

TEST(NearestNeighbours, OutputsChangeOnlyWithTheVersion) {
  const Dataset data =
      RandomDataset({.nominal_columns = 1, .missing_share = 0.05, .repeated_share = 0.2});
  const std::vector<double> risks =
      Must(CrossValidate(data, *Knn(3), {.rule = FoldRule::kDealt}, 0, 10)).risks;
  EXPECT_EQ(NearestNeighboursKind().version, "1");
  EXPECT_NEAR(Auc(risks, data.labels()), 0.9401818698, 1e-9);
}

}  // namespace
}  // namespace faultgrid
