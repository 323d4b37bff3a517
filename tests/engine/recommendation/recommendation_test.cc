#include "engine/recommendation/meta_learners.h"
#include "engine/recommendation/race.h"
#include "engine/recommendation/similarity.h"
#include "engine/statistics/ranks.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using Numbers = std::vector<double>;

// The first learner wins where the first feature is low, and the last where it is high.
std::vector<MetaExample> TwoKindsOfTables() {
  Random random(1);
  std::vector<MetaExample> known;
  for (int table = 0; table < 40; ++table) {
    const bool is_high = table % 2 == 1;
    known.push_back({{is_high + random.Uniform() / 2, random.Uniform()},
                     is_high ? Numbers{0.6, 0.7, 0.8} : Numbers{0.8, 0.7, 0.6}});
  }
  return known;
}

TEST(MetaLearners, AllTellTwoKindsOfTablesApart) {
  const std::vector<TableFeatures> tables = {{0.2, 0.5}, {1.3, 0.5}};
  for (const MetaLearner& method : MetaLearners()) {
    const std::vector<Advice> advices = Must(method.advise(TwoKindsOfTables(), tables, 1));
    EXPECT_EQ(RanksFromBest(advices[0].merits)[0], 1) << method.name;
    EXPECT_EQ(RanksFromBest(advices[1].merits)[2], 1) << method.name;
  }
}

TEST(MetaLearners, KnnAveragesTheRanksOfTheThreeNearestByScaledDistance) {
  // Unscaled, the second feature would make the fourth table the nearest.
  const std::vector<MetaExample> known = {{{0, 100}, {3, 2, 1}},
                                          {{0, 200}, {3, 1, 2}},
                                          {{0, 300}, {1, 2, 3}},
                                          {{1, 0}, {1, 3, 2}},
                                          {{0, 1000}, {1, 3, 2}}};
  const auto advices = Must(Must(FindMetaLearner("KNN"))->advise(known, {{{0, 0}}}, 1));
  // The sums of ranks are 5, 7 and 6.
  EXPECT_THAT(RanksFromBest(advices[0].merits), ElementsAre(1, 3, 2));
}

// Stored results are reused while the version stands, so the outputs must stand too.
TEST(MetaLearners, KeepTheirOutputsUntilTheVersionChanges) {
  Random random(1);
  std::vector<MetaExample> known = TwoKindsOfTables();
  for (MetaExample& example : known) example.scores[1] = random.Uniform();
  Numbers merits;
  for (const MetaLearner& method : MetaLearners()) {
    merits.push_back(Must(method.advise(known, {{{0.2, 0.5}}}, 1))[0].merits[0]);
  }
  ASSERT_EQ(kRecommendationVersion, "1") << "record the new version";
  EXPECT_THAT(merits,
              testing::Pointwise(testing::DoubleNear(1e-6), Numbers{0.149708, -5, -105.5, 2, 8}));
}

TEST(Baselines, MeanAndMostFrequentRankingsDiffer) {
  const std::vector<MetaExample> known = {
      {{}, {3, 2, 1}}, {{}, {3, 2, 1}}, {{}, {1, 3, 2}}, {{}, {2, 3, 1}}, {{}, {1, 2, 3}}};
  EXPECT_THAT(RanksFromBest(MostFrequentMerits(known)), ElementsAre(1, 2, 3));
  EXPECT_THAT(RanksFromBest(MeanRankMerits(known)), ElementsAre(2, 1, 3));
}

TEST(Spearman, MatchesTheTextbookFormula) {
  EXPECT_NEAR(Spearman(Numbers{1, 2, 3, 4, 5}, Numbers{2, 1, 4, 3, 5}), 1 - 6.0 * 4 / (5 * 24),
              1e-12);
}

TEST(Similarity, CallsOnlyAFarTableUnlikeAll) {
  const std::vector<MetaExample> known = TwoKindsOfTables();
  std::vector<std::string> families;
  while (families.size() < known.size()) families.push_back(std::to_string(families.size()));
  EXPECT_FALSE(Similarity(known).IsUnlikeAll(known[0].features, families));
  EXPECT_TRUE(Similarity(known).IsUnlikeAll({9, 9}, families));
}

TEST(Race, RunsASmallTableWholeAndSamplesAHugeOne) {
  const std::vector<LearnerChoice> learners = Must(ParseLearners("all"));
  const Course small = ChooseCourse(learners, {40, 40, 20});
  EXPECT_EQ(small.shape.rows, 40);
  EXPECT_EQ(small.folds, 10);
  EXPECT_LT(ChooseCourse(learners, {200'000, 200'000, 20}).shape.rows, 20'000);
}

TEST(Race, TrustsEvidenceAsFarAsItsRowsAllow) {
  const Advice expected = {.merits = {0.03, -0.03}, .spreads = {0.02, 0.02}};
  const std::vector<Evidence> evidence = {{1, 0.70}, {1, 0.76}};
  const auto first_leads = [&](size_t rare_rows) {
    const TableShape table = {10'000, 10'000, 20};
    const auto scores = Weigh(expected, evidence, {table, 10}, table, rare_rows);
    return scores[0].score > scores[1].score;
  };
  EXPECT_TRUE(first_leads(2));
  EXPECT_FALSE(first_leads(2000));
}

TEST(Race, KeepsARareClassInItsSample) {
  std::vector<Numbers> rows(1000, Numbers{0});
  std::vector<int> labels(1000);
  labels[7] = labels[700] = kDefective;
  const Dataset sample = Must(SampleRows(DatasetOf(rows, labels), 100, 1));
  EXPECT_EQ(sample.rows(), 101);
  EXPECT_EQ(std::ranges::count(sample.labels(), kDefective), 2);
}

}  // namespace
}  // namespace faultgrid
