#include <cmath>
#include <numeric>

#include "engine/data/column.h"
#include "engine/statistics/friedman.h"
#include "engine/statistics/ranks.h"
#include "tests/support/status.h"

namespace faultgrid {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

// Nemenyi's critical value, which is the critical difference without its scale.
double CriticalValue(size_t learners) {
  std::vector<double> ranks(learners);
  std::iota(ranks.begin(), ranks.end(), 1);
  return Friedman({ranks, ranks}).critical_difference / std::sqrt(learners * (learners + 1) / 12.0);
}

TEST(Ranks, TiesShareTheirMeanRank) {
  EXPECT_THAT(RanksFromBest(std::vector{0.5, 0.9, 0.5, 0.1, 0.5}), ElementsAre(3, 1, 3, 5, 3));
  EXPECT_THAT(RanksFromBest({}), ElementsAre());
}

TEST(Ranks, RoundingNoiseIsATieButASmallLeadIsNot) {
  EXPECT_THAT(RanksFromBest(std::vector{0.1 + 0.2, 0.3, 0.3 + 1e-9}), ElementsAre(2.5, 2.5, 1));
}

TEST(Ranks, UndefinedScoresComeLast) {
  EXPECT_THAT(RanksFromBest(std::vector{kMissing, -1.0, kMissing}), ElementsAre(2.5, 1, 2.5));
}

TEST(Friedman, AgreesWithScipyOnTiedScores) {
  std::vector<std::vector<double>> tables = {{0.9, 0.8, 0.8, 0.5},  {0.7, 0.75, 0.6, 0.6},
                                             {0.8, 0.7, 0.6, 0.5},  {0.6, 0.6, 0.6, 0.6},
                                             {0.85, 0.9, 0.7, 0.8}, {0.95, 0.5, 0.6, 0.4}};
  for (std::vector<double>& scores : tables) scores = RanksFromBest(scores);
  const FriedmanResult result = Friedman(tables);
  EXPECT_THAT(result.mean_ranks, Pointwise(DoubleNear(1e-12), {9.5 / 6, 2.0, 17.5 / 6, 3.5}));
  EXPECT_NEAR(result.chi_squared, 10.1875, 1e-12);
  EXPECT_NEAR(result.p_value, 0.01703774750713164, 1e-12);
  EXPECT_NEAR(result.critical_difference, 3.6331595749 * std::sqrt(4 * 5 / 12.0 / 6), 1e-8);
}

TEST(Friedman, FindsNothingWhenAllLearnersTie) {
  const FriedmanResult result = Friedman({{1.5, 1.5}, {1.5, 1.5}});
  EXPECT_EQ(result.chi_squared, 0);
  EXPECT_EQ(result.p_value, 1);
}

TEST(Friedman, CriticalValuesAreDemsars) {
  for (size_t learners = 2;
       const double printed : {1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164}) {
    EXPECT_NEAR(CriticalValue(learners++), printed, 1e-3);
  }
}

TEST(Friedman, CriticalValuesForManyLearnersAreScipys) {
  EXPECT_NEAR(CriticalValue(50) * std::sqrt(2), 5.6460260264, 1e-7);
  EXPECT_NEAR(CriticalValue(500) * std::sqrt(2), 7.0055726127, 1e-7);
}

}  // namespace
}  // namespace faultgrid
