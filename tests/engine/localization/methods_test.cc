#include "engine/localization/methods.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/localization/measures.h"
#include "engine/localization/pnn_rbf.h"
#include "engine/localization/ranking.h"
#include "engine/localization/rbf_network.h"
#include "engine/localization/version.h"
#include "engine/statistics/ranks.h"
#include "tests/engine/localization/runs.h"

namespace faultgrid {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pointwise;
using ::testing::UnorderedElementsAre;

Diagnosis Locate(const char* method, const Spectrum& spectrum, const Clues& clues = {}) {
  return Must(FindLocatorMethod(method))->locate(spectrum, clues);
}

std::vector<FailureGroup> GroupsOf(const Diagnosis& diagnosis) {
  std::vector<FailureGroup> groups;
  groups.reserve(diagnosis.faults.size());
  for (const SuspectedFault& fault : diagnosis.faults) groups.push_back(fault.failures);
  return groups;
}

size_t Best(const std::vector<double>& scores) {
  return std::ranges::max_element(scores) - scores.begin();
}

// The faults are at the indexes 1 and 4. Every failure, and two passing tests, run index 7.
Spectrum TwoFaults() {
  return SpectrumOf({"11100001-overflow", "11000001-overflow", "11010001-overflow", "10001101-null",
                     "10001011-null", "10110000+", "10000110+", "10100101+", "10010011+"});
}

TEST(Formulas, MatchACaseWorkedByHand) {
  // Of 2 failures and 3 passes, the locations are run by 2 and 1, 1 and 2, and 0 and 1.
  const Spectrum spectrum = SpectrumOf({"110-", "100-", "110+", "011+", "000+"});
  const std::map<const char*, std::vector<double>> expected = {
      {"ochiai", {2 / std::sqrt(6), 1 / std::sqrt(6), 0}},
      {"tarantula", {0.75, 3.0 / 7, 0}},
      {"dstar", {4, 1.0 / 3, 0}},
      {"op2", {1.75, 0.5, -0.25}},
      {"barinel", {2.0 / 3, 1.0 / 3, 0}}};
  for (const auto& [method, scores] : expected) {
    EXPECT_THAT(Locate(method, spectrum).scores, Pointwise(DoubleNear(1e-12), scores)) << method;
  }
}

TEST(Formulas, MergingAndThinningChangeNoScore) {
  Random random(1);
  const std::vector<std::string> rows = RandomRows(random, 12, 300, 0.15, 0.3);
  std::vector<std::string> twice = rows;
  twice.insert(twice.end(), rows.begin(), rows.end());
  MergedRun run = Merge(RunOf(twice));
  EXPECT_EQ(run.paths.size(), rows.size());
  EXPECT_LT(run.passed_through.size(), 200);
  run.ThinPassingPaths(2);
  EXPECT_EQ(run.paths.size(), run.failures.size() / 2 + 2);

  const std::vector<double> scores = Locate("barinel", Must(Spectrum::Create(run))).scores;
  for (size_t i = 0; i < scores.size(); ++i) {
    const double ran = std::ranges::count(rows, '1', [&](auto& row) { return row[i]; });
    const double failed =
        std::ranges::count_if(rows, [&](auto& row) { return row[i] == '1' && row[300] == '-'; });
    EXPECT_DOUBLE_EQ(scores[i], ran == 0 ? 0 : failed / ran);
  }
}

TEST(Spectrum, RefusesPartsThatDoNotFit) {
  const MergedRun whole = Merge(RunOf({"110-", "011+"}));
  for (const auto damage :
       std::vector<void (*)(MergedRun&)>{[](MergedRun& run) { run.block_of[0] = 5; },
                                         [](MergedRun& run) { run.failures[0].path = 2; },
                                         [](MergedRun& run) { run.paths[0].blocks.Add(9); },
                                         [](MergedRun& run) { run.passed_through.pop_back(); }}) {
    MergedRun run = whole;
    damage(run);
    EXPECT_FALSE(Spectrum::Create(run).ok());
  }
}

TEST(Flitsr, DropsAPickWhoseFailuresLaterPicksExplain) {
  // Ochiai prefers index 0, at 4 / sqrt(24). Indexes 1 and 2 are then needed, and cover all six.
  const Spectrum spectrum = SpectrumOf({"110-", "110-", "101-", "101-", "010-", "001-", "000+"});
  EXPECT_EQ(Best(Locate("ochiai", spectrum).scores), 0);
  const Diagnosis diagnosis = Locate("flitsr", spectrum);
  EXPECT_EQ(RanksFromBest(diagnosis.scores)[0], 3);
  EXPECT_THAT(GroupsOf(diagnosis),
              UnorderedElementsAre(ElementsAre(0, 1, 4), ElementsAre(2, 3, 5)));
}

TEST(Flitsr, LaterRoundsLiftTheSmallFaultsSecondBest) {
  // Indexes 0 to 2 go with three failures, 3 and 4 with one.
  const Spectrum spectrum =
      SpectrumOf({"11100-", "11100-", "11100-", "00011-", "01101+", "00100+"});
  EXPECT_EQ(RanksFromBest(Locate("flitsr", spectrum).scores)[4], 5);
  EXPECT_LE(RanksFromBest(Locate("flitsr-multi", spectrum).scores)[4], 4);
}

TEST(PnnRbf, SupportsMatchACaseWorkedByHand) {
  const Spectrum spectrum = SpectrumOf({"1100-one", "0011-other", "1000+"});
  const std::vector<NetworkSample> samples = SampleForNetworks(spectrum);
  const Supports supports =
      EstimateSupports(spectrum, {{0}, {1}}, samples, CoverageCosines(samples));
  EXPECT_THAT(supports.of_samples[0], ElementsAre(1, -1));
  EXPECT_THAT(supports.of_samples[1], ElementsAre(-1, 1));
  // The passing test's cosines are 1/2 to the first failure, 0 to the second, and 1 to itself.
  const auto window = [](double cosine) { return std::exp((cosine - 1) / 0.09); };
  const double against = (window(0) + window(1)) / 2;
  EXPECT_NEAR(supports.of_samples[2][0], (window(0.5) - against) / (window(0.5) + against), 1e-12);
}

TEST(PnnRbf, ARelatedFaultsTriggerIsNotCountedAgainst) {
  const Spectrum spectrum = SpectrumOf({"1110-same", "0111-same", "1000+"});
  const std::vector<NetworkSample> samples = SampleForNetworks(spectrum);
  EXPECT_GT(
      EstimateSupports(spectrum, {{0}, {1}}, samples, CoverageCosines(samples)).of_samples[1][0],
      0.9);
}

TEST(RbfNetwork, MatchesACaseWorkedByHand) {
  // Two centres at distance 1, so sigma is 1, and the weights solve [1 a; a 1] w = [1 0].
  const std::vector<NetworkSample> samples = SampleForNetworks(SpectrumOf({"10-", "01+"}));
  const std::vector<double> scores =
      RbfNetwork(samples, CoverageCosines(samples)).ScoreLocations(std::vector{1.0, 0.0}, 1, 2);
  const double a = std::exp(-0.5);
  const double gain = std::expm1(0.5) / (1 - a * a);
  EXPECT_THAT(scores, Pointwise(DoubleNear(1e-6), {gain, -a * gain}));
}

TEST(Methods, GiveEachFaultItsOwnList) {
  const std::vector<FailureGroup> truth = {{0, 1, 2}, {3, 4}};
  for (const char* method : {"auto", "pnn-rbf", "parallel"}) {
    const Diagnosis diagnosis = Locate(method, TwoFaults(), {.triggers = truth});
    ASSERT_EQ(GroupsOf(diagnosis), truth) << method;
    EXPECT_EQ(Best(diagnosis.faults[0].scores), 1) << method;
    EXPECT_EQ(Best(diagnosis.faults[1].scores), 4) << method;
  }
  EXPECT_EQ(GroupsOf(Locate("auto", TwoFaults())), truth);
  EXPECT_EQ(GroupsOf(Locate("pnn-rbf", TwoFaults())), truth);
}

TEST(Auto, PutsBothFaultsBeforeTheLineThatAllFailuresShare) {
  EXPECT_EQ(Best(Locate("ochiai", TwoFaults()).scores), 7);
  const std::vector<double> ranks = RanksFromBest(Locate("auto", TwoFaults()).scores);
  EXPECT_EQ(ranks[1] + ranks[4], 3);
}

TEST(Auto, FollowsTheStackTraceWithinABlock) {
  for (const size_t line : {2, 4}) {
    const Spectrum spectrum = SpectrumOf({absl::StrCat("111111-boom\nat a.c:", line), "100001+"});
    EXPECT_EQ(Best(Locate("auto", spectrum).scores), line - 1);
  }
}

TEST(Auto, TiesAllLinesIfAllTestsRunTheSame) {
  const Spectrum spectrum = SpectrumOf({"11110-", "11110+", "11110+"});
  EXPECT_THAT(RanksFromBest(Locate("auto", spectrum).scores), ElementsAre(2.5, 2.5, 2.5, 2.5, 5));
}

TEST(Auto, DoesNotDependOnTheOrderOfTheTests) {
  Random random(2);
  TestRun run = RunOf(RandomRows(random, 120, 70, 0.3, 0.4));
  const std::vector<double> scores = Locate("auto", SpectrumOf(run)).scores;
  random.Shuffle(run.tests);
  EXPECT_THAT(Locate("auto", SpectrumOf(run)).scores, Pointwise(DoubleNear(1e-5), scores));
}

TEST(Auto, FittingFindsTheWeightBehindTheLessons) {
  // The row with the signal is the faulty one 3 times in 4, so its weight is log 3.
  LocatorSignals marked = {};
  marked[kOnTrace] = 1;
  const LocatorWeights weights =
      FitWeights({{3e4, 1, {marked, {}}, {0, 0}}, {1e4, 1, {{}, marked}, {0, 0}}});
  EXPECT_NEAR(weights[kOnTrace], std::log(3), 0.01);
  EXPECT_EQ(weights[kFewPasses], 0);
  EXPECT_EQ(FitWeights({{1e4, 1, {{}, marked}, {0, 0}}})[kOnTrace], 0);
}

TEST(Auto, APassingTestNeverSpeaksForALine) {
  Random random(4);
  for (int round = 0; round < 30; ++round) {
    // The first two lines differ only in one passing test.
    std::vector<std::string> rows = RandomRows(random, 30, 12, 0.4, 0.3);
    rows.front() = "111111111111-";
    for (std::string& row : rows) row[1] = row[0];
    rows.emplace_back("010000000000+");
    const std::vector<double> scores = Locate("auto", SpectrumOf(rows)).scores;
    EXPECT_GT(scores[0], scores[1]);
  }
}

TEST(Methods, GiveFiniteScoresOnAnyRun) {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    const size_t width = 1 + random.Below(70);
    const Spectrum spectrum = SpectrumOf(RandomRows(random, 1 + random.Below(12), width,
                                                    random.Below(5) / 4.0, random.Below(4) / 3.0));
    for (const LocatorMethod& method : LocatorMethods()) {
      Clues clues;
      if (round % 2 == 0 && !spectrum.failures().empty()) clues.triggers = {{0}};
      const Diagnosis diagnosis = method.locate(spectrum, clues);
      ASSERT_EQ(diagnosis.scores.size(), width);
      EXPECT_THAT(diagnosis.scores, Each(testing::Truly([](double x) { return std::isfinite(x); })))
          << method.name << " in round " << round;
      for (const SuspectedFault& fault : diagnosis.faults) EXPECT_FALSE(fault.failures.empty());
    }
  }
}

// If this fails on purpose, raise kLocalizationVersion and record the sums again.
TEST(Methods, GiveTheRecordedOutputsOfTheirVersion) {
  ASSERT_STREQ(kLocalizationVersion, "2");
  Random random(5);
  const Spectrum spectrum = SpectrumOf(RandomRows(random, 60, 40, 0.3, 0.3));
  std::vector<double> sums;
  for (const LocatorMethod& method : LocatorMethods()) {
    const Diagnosis diagnosis = method.locate(spectrum, {});
    double& sum = sums.emplace_back(diagnosis.faults.size());
    for (size_t i = 0; i < diagnosis.scores.size(); ++i) sum += diagnosis.scores[i] * (i + 1);
  }
  EXPECT_THAT(sums,
              Pointwise(DoubleNear(1e-2),
                        std::vector<double>{216.103, 150.147, 153.861, 223.247, 371.922, 17118,
                                            249.485, 400.901, 1217.61, 4342.86, 245.317}));
}

TEST(Measures, MatchACaseWorkedByHand) {
  // The first fault ties with two others for the positions 2 to 4. The second is at 6 and 11.
  const Diagnosis diagnosis = {.scores = {9, 8, 8, 8, 7, 6, 5, 4, 3, 2, 1}};
  std::map<std::string, double> measures;
  for (const auto& one : JudgeDiagnosis(diagnosis, {{{2}}, {{5, 10}}})) measures.insert(one);
  EXPECT_DOUBLE_EQ(measures["xi"], (0.8 + 0.5) / 2);
  EXPECT_NEAR(measures["beta"], 0.032, 1e-12);
  EXPECT_EQ(measures["wasted_first"], 2);
  EXPECT_EQ(measures["wasted_last"], 4);
  EXPECT_EQ(measures["top5"], 0.5);
  EXPECT_EQ(measures["top10"], 1);
  EXPECT_DOUBLE_EQ(RankingSimilarity(HeadOfRanking({3, 2, 1}), HeadOfRanking({3, 1, 2})), 4.0 / 7);
}

TEST(Ranking, FunctionsAddUpChancesButTakeTheBestOfOtherScores) {
  const Places places = GatherPlaces(
      {{"", "a.c", "f", 1}, {"", "a.c", "f", 2}, {"", "a.c", "g", 5}}, Granularity::kFunction);
  const std::vector<double> scores = {0.3, 0.3, 0.4};
  EXPECT_EQ(places.places[RankPlaces(places, scores, true, BitSet::Full(3))[0].place].name,
            "a.c#f");
  EXPECT_EQ(places.places[RankPlaces(places, scores, false, BitSet::Full(3))[0].place].name,
            "a.c#g");
}

}  // namespace
}  // namespace faultgrid
