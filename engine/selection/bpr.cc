#include "engine/selection/bpr.h"

#include <algorithm>
#include <functional>

#include "absl/strings/match.h"
#include "base/random.h"
#include "engine/selection/bpr_steps.h"
#include "engine/selection/links.h"

namespace faultgrid {
namespace {

constexpr float kSimilarBug = 0.5;

// Keep the draws of a seed apart.
enum Stream : uint64_t { kBugStarts, kTestStarts, kTraining, kUpdates };

template <typename WeightsOf>
Bpr::Weights Mean(size_t count, size_t length, WeightsOf weights_of) {
  Bpr::Weights mean(length);
  for (size_t i = 0; i < count; ++i) {
    std::ranges::transform(mean, weights_of(i), mean.begin(), std::plus());
  }
  for (float& sum : mean) sum /= static_cast<float>(std::max<size_t>(count, 1));
  return mean;
}

Bpr::Weights Expanded(Embedding vector, size_t length) {
  Bpr::Weights weights(length);
  vector.Expand(weights);
  return weights;
}

Bpr::Weights MeanOf(const Embeddings& table, size_t length) {
  return Mean(table.rows(), length, [&](size_t row) { return Expanded(table[row], length); });
}

}  // namespace

Bpr::Bpr(const Corpus& corpus, BprStart start, uint64_t seed)
    : corpus_(corpus),
      start_(start),
      seed_(seed),
      length_(corpus.test_vectors.dimension()),
      sampler_(corpus.tests),
      tests_(corpus.tests.size() * length_) {
  Weights mean_test;
  if (start == BprStart::kMean) {
    mean_bug_ = MeanOf(corpus.bug_vectors, length_);
    mean_test = MeanOf(corpus.test_vectors, length_);
  }
  for (uint32_t test = 0; test < corpus.tests.size(); ++test) {
    std::ranges::copy(Start(corpus.test_vectors[test], mean_test, SeedOfPart(kTestStarts, test)),
                      TestWeights(test).begin());
  }
}

void Bpr::Train(std::span<const TestLink> links, int epochs,
                absl::FunctionRef<void(int)> after_epoch) {
  struct Example {
    float* bug;
    uint32_t test;
    std::span<const uint32_t> known;
    NegativeSampler::Rule rule;
  };
  const LinkIndex index(corpus_.tests.size(), links);
  std::vector<Example> examples;
  for (const TestLink& link : links) {
    const std::span<const uint32_t> known = index.TestsOf(link.bug);
    const auto rule = sampler_.RuleFor(corpus_.bugs[link.bug], link.test, known);
    if (rule.possible) examples.push_back({OwnWeights(link.bug), link.test, known, rule});
  }
  Random random(SeedOfPart(seed_, kTraining));
  std::array<uint32_t, NegativeSampler::kPerLink> negatives{};
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    for (const Example& example : examples) {
      sampler_.Draw(example.rule, example.known, random, negatives);
      Step(example.bug, example.test, negatives);
    }
    after_epoch(epoch);
  }
}

void Bpr::Update(uint32_t bug, std::span<const uint32_t> positives,
                 std::span<const uint32_t> negatives) {
  if (positives.empty()) return;
  SetBugWeights(bug, Place(BugQuery::OfBug(corpus_, bug)).weights);
  std::vector<uint32_t> known(positives.begin(), positives.end());
  std::ranges::sort(known);
  Random random(SeedOfPart(seed_, SeedOfPart(kUpdates, bug)));
  std::array<uint32_t, NegativeSampler::kPerLink> drawn{};
  for (const uint32_t test : positives) {
    if (!negatives.empty()) {
      Step(OwnWeights(bug), test, negatives);
    } else if (const auto rule = sampler_.RuleFor(corpus_.bugs[bug], test, known); rule.possible) {
      sampler_.Draw(rule, known, random, drawn);
      Step(OwnWeights(bug), test, drawn);
    }
  }
}

Bpr::NewBug Bpr::Place(const BugQuery& query) const {
  if (query.bug && HasOwnWeights(*query.bug)) return {.weights = BugWeights(*query.bug)};
  std::vector<uint32_t> stored;
  stored.reserve(bugs_.size());
  for (const auto& [bug, weights] : bugs_) stored.push_back(bug);
  std::ranges::sort(stored);
  const std::vector<float> cosines = corpus_.bug_vectors.Dots(query.vector, stored);
  if (const auto best = std::ranges::max_element(cosines);
      best != cosines.end() && *best > kSimilarBug) {
    const uint32_t nearest = stored[best - cosines.begin()];
    return {.weights = BugWeights(nearest), .copied = nearest};
  }

  const auto shares = [&](uint32_t bug, std::string Item::* label) {
    return absl::EqualsIgnoreCase(corpus_.bugs[bug].*label, query.report.*label);
  };
  for (const auto& [by_team, by_component] :
       {std::pair{true, true}, {false, true}, {true, false}}) {
    if ((by_team && query.report.team.empty()) ||
        (by_component && query.report.component.empty())) {
      continue;
    }
    std::vector<uint32_t> kin;
    for (const uint32_t bug : stored) {
      if ((!by_team || shares(bug, &Item::team)) &&
          (!by_component || shares(bug, &Item::component))) {
        kin.push_back(bug);
      }
    }
    if (kin.empty()) continue;
    return {.weights = Mean(kin.size(), length_, [&](size_t i) { return BugWeights(kin[i]); })};
  }
  return {.weights = Expanded(query.vector, length_)};
}

std::vector<float> Bpr::Scores(const Weights& bug) const {
  std::vector<float> scores(corpus_.tests.size());
  MeasureCosines(bug.data(), tests_.data(), length_, scores);
  return scores;
}

Bpr::Weights Bpr::BugWeights(uint32_t bug) const {
  const auto own = bugs_.find(bug);
  if (own != bugs_.end()) return own->second;
  return Start(corpus_.bug_vectors[bug], mean_bug_, SeedOfPart(kBugStarts, bug));
}

Bpr::Weights Bpr::Start(Embedding own, const Weights& mean, uint64_t part) const {
  if (start_ == BprStart::kEmbedding) return Expanded(own, length_);
  if (start_ == BprStart::kMean) return mean;
  Random random(SeedOfPart(seed_, part));
  Weights weights(length_);
  for (float& weight : weights) weight = static_cast<float>(2 * random.Uniform() - 1);
  return weights;
}

float* Bpr::OwnWeights(uint32_t bug) {
  if (!HasOwnWeights(bug)) SetBugWeights(bug, BugWeights(bug));
  return bugs_[bug].data();
}

void Bpr::Step(float* bug, uint32_t positive, std::span<const uint32_t> negatives) {
  negatives_.clear();
  for (const uint32_t test : negatives) negatives_.push_back(TestWeights(test).data());
  TakeBprSteps(bug, TestWeights(positive).data(), negatives_, length_);
}

}  // namespace faultgrid
