#include "engine/data/encoding.h"

#include <limits>

#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

// The point of the last row, when all the others are for training.
std::vector<double> LastPoint(const std::vector<Column>& columns, Scaling scaling) {
  std::vector<Row> train;
  while (train.size() + 1 < columns[0].values.size()) train.push_back(train.size());
  const Row last = train.size();
  const Matrix points = Encode(FitEncoding(columns, train, scaling), columns, {&last, 1});
  return {points[0].begin(), points[0].end()};
}

TEST(Encoding, ScalesByTheTrainingRange) {
  const std::vector<Column> columns = {{"inside", {2, 10, 6, 4}},
                                       {"beyond", {2, 10, 6, 18}},
                                       {"constant", {5, 5, 5, 9}},
                                       {"unknown", {kMissing, kMissing, kMissing, 1}}};
  EXPECT_THAT(LastPoint(columns, Scaling::kUnit), ElementsAre(0.25, 2, 0, 0));
  EXPECT_THAT(LastPoint(columns, Scaling::kCentred), ElementsAre(-0.5, 3, 0, 0));
}

TEST(Encoding, GivesOneFeatureForTwoCategoriesAndOneEachForMore) {
  const std::vector<Column> columns = {{"two", {0, 1, 1, 1}, {"a", "b"}},
                                       {"three", {0, 1, 2, 1}, {"a", "b", "c"}}};
  EXPECT_THAT(LastPoint(columns, Scaling::kUnit), ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(LastPoint(columns, Scaling::kCentred), ElementsAre(1, -1, 1, -1));
}

TEST(Encoding, FillsInTheMeanAndModeOrTheCentre) {
  const std::vector<Column> columns = {{"number", {0, 1, kMissing, 8, kMissing}},
                                       {"kind", {0, 2, 2, 1, kMissing}, {"a", "b", "c"}}};
  EXPECT_THAT(LastPoint(columns, Scaling::kUnit), Pointwise(DoubleEq(), {0.375, 0.0, 0.0, 1.0}));
  EXPECT_THAT(LastPoint(columns, Scaling::kCentred), ElementsAre(0, 0, 0, 0));
}

TEST(Encoding, StaysFiniteAtTheLimitsOfNumbers) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  const std::vector<Column> columns = {
      {"wide", {-kHuge, kHuge, kMissing}}, {"far", {0, 1e-100, kHuge}}, {"narrow", {0, 5e-324, 1}}};
  EXPECT_THAT(LastPoint(columns, Scaling::kUnit), Pointwise(DoubleEq(), {0.5, 1e9, 0.0}));
}

TEST(Encoding, RefusesAColumnOfNames) {
  const std::vector<Column> columns = {
      {"path", std::vector<double>(10'000), std::vector<std::string>(10'000)}};
  EXPECT_THAT(std::string(CheckEncodable(columns).message()), HasSubstr("'path'"));
}

}  // namespace
}  // namespace faultgrid
