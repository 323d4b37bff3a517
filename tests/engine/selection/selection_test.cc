#include <gmock/gmock.h>

#include <cmath>

#include "engine/selection/mentions.h"
#include "engine/selection/mix.h"
#include "engine/selection/study.h"
#include "engine/selection/versions.h"
#include "tests/engine/selection/corpora.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;

TEST(Protocols, ForwardLearnsOnlyFromStrictlyEarlierLinksAndScoresOnlyNewBugs) {
  std::vector<TestLink> links(21);
  for (uint32_t i = 0; i < 21; ++i) links[i] = {i, i, i};
  // Fold 0 has three links, so fold 1 is links 3 and 4.
  links[2].time = 3;
  links[4].bug = 0;
  const LinkSplit split = SplitLinks(links, Protocol::kForward, 1);
  EXPECT_EQ(split.training.size(), 2);
  ASSERT_EQ(split.held_out.size(), 1);
  EXPECT_EQ(split.held_out[0].test, 3);
  EXPECT_EQ(SplitLinks(links, Protocol::kThesis, 1).training.size(), 19);
}

TEST(Protocols, ATieCountsAsItsExpectedValue) {
  RankSums sums;
  sums.Add({.above = 8, .tied = 4});
  EXPECT_DOUBLE_EQ(sums.recall[0], 0.5);
  EXPECT_DOUBLE_EQ(sums.ndcg[0], (1 / std::log2(10) + 1 / std::log2(11)) / 4);
  EXPECT_DOUBLE_EQ(sums.recall[1], 1);
}

TEST(Merging, ATestThatServesSeveralBugsComesFirstAndNoBugIsLeftOut) {
  const std::vector<std::vector<uint32_t>> lists = {{1, 2, 3}, {1, 2, 4}, {9, 8, 7}};
  std::vector<uint32_t> order;
  for (const MergedTest& one : MergeLists(lists, 3)) order.push_back(one.test);
  EXPECT_THAT(order, ElementsAre(1, 9, 2));
}

TEST(Mentions, AreWholeKeysInAnyCaseAndNeverPlainWords) {
  MentionFinder finder;
  for (const char* key : {"TC-1", "TC-12", "TC-123", "Login", "404", "LoginTests"}) finder.Add(key);
  EXPECT_THAT(finder.Find("Login gives 404, see browse/tc-12. XTC-1 TC-1234 (LoginTests) TC-12"),
              ElementsAre("TC-12", "LoginTests"));
  finder.Add("TC-1.2");
  EXPECT_THAT(finder.Find("TC-1.2, TC-12.5 and at org.LoginTests.run"),
              ElementsAre("TC-1.2", "LoginTests"));
}

TEST(Auto, FindsATestByItsWordsWithoutAnyLink) {
  Corpus corpus = RandomCorpus(1, 50);
  corpus.tests[17].summary = "Bookmarks context menu";
  corpus.bugs[0].summary = "The context menu of a bookmark is empty";
  const TestIndex index(corpus.tests);
  Signals signals(corpus, index);
  EXPECT_THAT(Best(Combine(signals.Measure(BugQuery::OfBug(corpus, 0)), PriorMix(true)), 1),
              ElementsAre(17));
  TermReader reader;
  EXPECT_THAT(MatchFinder(index, corpus.bugs[0], reader).Find(17),
              ElementsAre("context menu", "bookmark"));
}

// Each bug's test is of its team, which the prior mix gives no weight.
std::vector<TestLink> LinksWithinTeams(uint32_t bugs) {
  Random random(5);
  std::vector<TestLink> links(bugs);
  for (uint32_t bug = 0; bug < bugs; ++bug) {
    links[bug] = {bug, 4 * random.Below(10) + bug % 4, bug};
  }
  return links;
}

TEST(Auto, LearnsWhichSignalsMatterFromTheCatalogsOwnPast) {
  const Corpus corpus = RandomCorpus(200, 40);
  const TestIndex index(corpus.tests);
  Signals signals(corpus, index);
  const Mix mix = LearnMix(LinksWithinTeams(200), signals);
  EXPECT_GT(mix.weights[Signal::kSameTeam], 1.5);
  EXPECT_LT(mix.weights[Signal::kWords], 0.3);
}

TEST(Auto, DoesNoBetterThanChanceOnRandomLinks) {
  const Corpus corpus = RandomCorpus(300, 100);
  Random random(9);
  LinkSplit split;
  for (uint32_t bug = 0; bug < 300; ++bug) {
    (bug < 100 ? split.training : split.held_out).push_back({bug, random.Below(100), bug});
  }
  EXPECT_NEAR(ScoreAuto(corpus, split)[0].all.recall[0] / 200, 0.1, 0.06);
}

// Stored results are found by these versions. If this fails, raise one and record the new output.
TEST(SelectionVersions, ChangeWithTheOutputs) {
  const Corpus corpus = RandomCorpus(60, 40);
  const std::vector<TestLink> links = LinksWithinTeams(59);
  const TestIndex index(corpus.tests);
  Signals signals(corpus, index);
  const Mix mix = LearnMix(links, signals);
  EXPECT_STREQ(kMixVersion, "1");
  EXPECT_NEAR(Combine(signals.Measure(BugQuery::OfBug(corpus, 59)), mix)[3], 3.071, 1e-2);
  Bpr bpr(corpus, BprStart::kRandom, 1);
  bpr.Train(links, 10, [](int /*epochs*/) {});
  EXPECT_STREQ(kBprVersion, "1");
  EXPECT_NEAR(bpr.Scores(bpr.BugWeights(0))[3], -0.13854, 1e-4);
}

}  // namespace
}  // namespace faultgrid
