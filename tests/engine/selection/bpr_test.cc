#include "engine/selection/bpr.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/selection/bpr_steps.h"
#include "engine/selection/study.h"
#include "tests/engine/selection/corpora.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// Rendle's update, a coordinate at a time.
void PlainStep(Bpr::Weights& bug, Bpr::Weights& positive, Bpr::Weights& negative, float rate) {
  float margin = 0;
  for (size_t i = 0; i < bug.size(); ++i) margin += bug[i] * (positive[i] - negative[i]);
  const float error = 1 / (1 + std::exp(margin));
  for (size_t i = 0; i < bug.size(); ++i) {
    const float old_bug = bug[i];
    bug[i] += rate * (error * (positive[i] - negative[i]) - 0.01F * bug[i]);
    positive[i] += rate * (error * old_bug - 0.01F * positive[i]);
    negative[i] += rate * (-error * old_bug - 0.01F * negative[i]);
  }
}

TEST(Bpr, StepsAreThoseOfTheTextbookEvenWithARepeatedNegative) {
  OnEachVectorTarget([] {
    Random random(3);
    std::vector<Bpr::Weights> ours(4, Bpr::Weights(64));
    for (Bpr::Weights& weights : ours) {
      for (float& weight : weights) weight = static_cast<float>(random.Uniform() - 0.5);
    }
    std::vector<Bpr::Weights> plain = ours;
    std::vector<float*> negatives;
    for (const int negative : {2, 2, 3, 2}) {
      PlainStep(plain[0], plain[1], plain[negative], 0.1);
      negatives.push_back(ours[negative].data());
    }
    TakeBprSteps(ours[0].data(), ours[1].data(), negatives, 64, 0.1);
    for (size_t i = 0; i < ours.size(); ++i)
      EXPECT_THAT(ours[i], Pointwise(FloatNear(1e-5), plain[i]));
  });
}

std::set<uint32_t> Drawn(const std::vector<Item>& tests, const Item& bug,
                         const std::vector<uint32_t>& known) {
  const NegativeSampler sampler(tests);
  std::vector<uint32_t> drawn(5000);
  Random random(1);
  sampler.Draw(sampler.RuleFor(bug, known[0], known), known, random, drawn);
  return {drawn.begin(), drawn.end()};
}

TEST(Negatives, DifferInTeamAndComponentFromTheBugAndTheLinkedTest) {
  const Corpus corpus = RandomCorpus(1, 200);
  std::set<uint32_t> expected;
  for (uint32_t test = 0; test < 200; ++test) {
    if (test % 4 > 1 && test % 10 > 1 && test != 6) expected.insert(test);
  }
  EXPECT_EQ(Drawn(corpus.tests, corpus.bugs[0], {1, 6}), expected);
}

TEST(Negatives, TheRuleGivesUpTheTeamFirstAndTheKnownTestsNever) {
  Corpus corpus = RandomCorpus(1, 100);
  for (Item& test : corpus.tests) test.team.clear();
  EXPECT_EQ(Drawn(corpus.tests, corpus.bugs[0], {1}).size(), 80);
  for (Item& test : corpus.tests) test.component.clear();
  EXPECT_EQ(Drawn(corpus.tests, corpus.bugs[0], {1, 2}).size(), 98);
}

TEST(Bpr, TheThreeStarts) {
  const Corpus corpus = RandomCorpus(2, 3);
  std::vector<Bpr::Weights> own(2, Bpr::Weights(kTestDimension));
  Bpr::Weights mean(kTestDimension);
  for (uint32_t bug : {0, 1}) corpus.bug_vectors[bug].Expand(own[bug]);
  std::ranges::transform(own[0], own[1], mean.begin(),
                         [](float a, float b) { return (a + b) / 2; });
  EXPECT_EQ(Bpr(corpus, BprStart::kEmbedding, 0).BugWeights(1), own[1]);
  EXPECT_THAT(Bpr(corpus, BprStart::kMean, 0).BugWeights(1), Pointwise(FloatNear(1e-6), mean));
  const auto [lowest, highest] =
      std::ranges::minmax(Bpr(corpus, BprStart::kRandom, 0).BugWeights(1));
  EXPECT_THAT(lowest, FloatNear(-0.85, 0.15));
  EXPECT_THAT(highest, FloatNear(0.85, 0.15));
}

TEST(Bpr, ANewBugTakesTheNearestWeightsOrElseThoseOfItsComponent) {
  Corpus corpus;
  AddItem({.team = "a", .component = "x"}, {1, 0, 0, 0}, corpus.bugs, corpus.bug_vectors);
  AddItem({.team = "a", .component = "x"}, {0, 1, 0, 0}, corpus.bugs, corpus.bug_vectors);
  AddItem({.team = "b", .component = "y"}, {0, 0, 1, 0}, corpus.bugs, corpus.bug_vectors);
  // At cosines of 0.6 and of 0.45 from bug 2.
  AddItem({.team = "a", .component = "x"}, {0, 0, 3, 4}, corpus.bugs, corpus.bug_vectors);
  AddItem({.team = "A", .component = "X"}, {0, 0, 1, 2}, corpus.bugs, corpus.bug_vectors);
  AddItem({}, {1, 1, 1, 1}, corpus.tests, corpus.test_vectors);
  Bpr bpr(corpus, BprStart::kEmbedding, 0);
  for (uint32_t bug : {0, 1, 2}) bpr.SetBugWeights(bug, Bpr::Weights(kTestDimension, 10.0F * bug));
  EXPECT_THAT(bpr.Place(BugQuery::OfBug(corpus, 3)).weights, ::testing::Each(20));
  EXPECT_THAT(bpr.Place(BugQuery::OfBug(corpus, 4)).weights, ::testing::Each(5));
}

TEST(Bpr, AnUpdateRaisesTheTickedTestAndLowersThosePassedOver) {
  const Corpus corpus = RandomCorpus(1, 3);
  Bpr bpr(corpus, BprStart::kEmbedding, 0);
  const std::vector<float> before = bpr.Scores(bpr.BugWeights(0));
  bpr.Update(0, std::vector<uint32_t>{1}, std::vector<uint32_t>{2});
  const std::vector<float> after = bpr.Scores(bpr.BugWeights(0));
  EXPECT_GT(after[1], before[1]);
  EXPECT_LT(after[2], before[2]);
}

// The public sets have no repeated links, so only generated ones can show what known-first gains.
TEST(Bpr, OnRepeatedLinksKnownFirstWinsAndTrainingCatchesUp) {
  const Corpus corpus = RandomCorpus(10, 200);
  LinkSplit split;
  for (uint32_t bug = 0; bug < 10; ++bug) split.training.push_back({bug, 7 * bug + 3});
  split.held_out = split.training;
  const std::vector<MethodScores> methods = ScorePaper(corpus, split, BprStart::kEmbedding, 0);
  const auto found = [&](const char* name) {
    return std::ranges::find(methods, name, &MethodScores::method)->all.recall[0];
  };
  ASSERT_EQ(methods.size(), 25);
  EXPECT_EQ(found("bpr:embedding:known-first:10"), 10);
  EXPECT_EQ(found("bpr:embedding:new:100"), 0);
  EXPECT_LT(found("bpr:embedding:all:10"), 7);
  EXPECT_EQ(found("bpr:embedding:all:100"), 10);
  EXPECT_NEAR(found("bpr:embedding:popular:10"), 10, 1e-9);
  EXPECT_NEAR(found("bpr:embedding:random:10"), 10 * 10.0 / 200, 1e-9);
}

}  // namespace
}  // namespace faultgrid
