#include "engine/data/dataset.h"

#include <limits>

#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

TEST(Dataset, RanksValuesWithMissingLast) {
  const RankedColumn ranked = RankColumn(std::vector{3.0, -0.0, kMissing, 0.0, -2.0, 3.0});
  EXPECT_THAT(ranked.levels, ElementsAre(-2, 0, 3));
  EXPECT_THAT(ranked.ranks, ElementsAre(2, 1, 3, 1, 0, 2));
  EXPECT_TRUE(ranked.has_missing);
}

TEST(Dataset, PatternsIgnoreLabelsAndMergedRowsDoNot) {
  const Dataset data =
      DatasetOf({{1, kMissing}, {2, 1}, {1, kMissing}, {1, kMissing}, {1, 2}}, {0, 0, 1, 0, 0});
  EXPECT_THAT(data.patterns().of_row, ElementsAre(0, 1, 0, 0, 2));
  EXPECT_THAT(MergeRepeats(data, data.AllRows()),
              ElementsAre(FieldsAre(0, 2), FieldsAre(1, 1), FieldsAre(2, 1), FieldsAre(4, 1)));
}

TEST(Dataset, RefusesWhatLearnersCouldNotHandle) {
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_THAT(ErrorOf(Dataset::Create({}, {0}, 2)), HasSubstr("one predictor"));
  EXPECT_THAT(ErrorOf(Dataset::Create({{"x", {1, 2}}}, {0}, 2)), HasSubstr("2 values for 1"));
  EXPECT_THAT(ErrorOf(Dataset::Create({{"x", {1}}}, {2}, 2)), HasSubstr("label"));
  EXPECT_THAT(ErrorOf(Dataset::Create({{"x", {infinity}}}, {0}, 2)), HasSubstr("'x'"));
  EXPECT_THAT(ErrorOf(Dataset::Create({{"x", {1}, {"only"}}}, {0}, 2)), HasSubstr("'x'"));
}

}  // namespace
}  // namespace faultgrid
