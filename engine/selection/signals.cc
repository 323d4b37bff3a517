#include "engine/selection/signals.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "engine/selection/ranking.h"

namespace faultgrid {
namespace {

constexpr float kSummaryWeight = 2;
constexpr size_t kSimilarBugs = 30;
constexpr size_t kBestMatches = 5;
// In links.
constexpr float kHalfLife = 100;

float Damped(float count) { return 1 + std::log(count); }

float Faded(float value, size_t age) {
  return value * std::exp2(-static_cast<float>(age) / kHalfLife);
}

// `slack` keeps a faint best value from counting in full.
void ScaleToOne(std::vector<float>& values, float slack = 1e-9) {
  const float factor = 1 / (std::ranges::max(values) + slack);
  for (float& value : values) value *= factor;
}

void ScaleToUnitLength(TermBag& bag) {
  float squares = 0;
  for (const WeightedTerm& one : bag) squares += one.weight * one.weight;
  for (WeightedTerm& one : bag) one.weight /= std::sqrt(squares);
}

// The words and the pairs, weighted by their counts and by `rarity`, at a length of 1.
template <typename RarityOf>
TermBag TermVector(const Wording& wording, RarityOf rarity) {
  TermBag bag = wording.words;
  bag.insert(bag.end(), wording.pairs.begin(), wording.pairs.end());
  for (WeightedTerm& one : bag) one.weight = Damped(one.weight) * rarity(one.term);
  ScaleToUnitLength(bag);
  return bag;
}

// Gives each test its group's value, and 0 to those without a component.
std::vector<float> ByTest(std::vector<float> by_group, const TestIndex& index) {
  by_group[0] = 0;
  std::vector<float> values(index.size());
  for (size_t test = 0; test < index.size(); ++test) values[test] = by_group[index.groups[test]];
  return values;
}

// The tests that lead by a rough score, with shares that add up to 1.
std::vector<float> SharesOfBestMatches(const std::vector<float>& words,
                                       const TestEvidence& evidence) {
  const auto& signals = evidence.signals;
  std::vector<float> rough(words.size());
  for (size_t i = 0; i < rough.size(); ++i) {
    rough[i] = 4 * (words[i] + signals[Signal::kMeaning][i]) +
               2 * (signals[Signal::kSummaryCovered][i] + signals[Signal::kSameComponent][i]);
  }
  const std::vector<uint32_t> best = Best(rough, kBestMatches);
  float total = 0;
  for (const uint32_t test : best) total += std::exp(rough[test]);
  std::vector<float> shares(rough.size());
  for (const uint32_t test : best) shares[test] = std::exp(rough[test]) / total;
  return shares;
}

}  // namespace

Signals::Signals(const Corpus& corpus, const TestIndex& index)
    : corpus_(corpus), index_(index), links_(index.size()), heat_(index.size()) {
  if (corpus.test_vectors.Count() == index.size()) bpr_.emplace(corpus.test_vectors);
}

void Signals::Add(const TestLink& link) {
  const Item& bug = corpus_.bugs[link.bug];
  if (links_.TestsOf(link.bug).empty()) {
    // Rarity among the bugs keeps changing, so it goes into the queries. This is among the tests.
    const auto rarity = [&](Term term) {
      const size_t frequency = index_.words.Frequency(term);
      return Rarity(frequency, index_.size()) / (frequency == 0 ? 2 : 1);
    };
    for (const auto [term, weight] :
         TermVector(ReadWording(bug, kSummaryWeight, reader_), rarity)) {
      bug_terms_.Add(term, links_.bugs().size(), weight);
    }
  }
  links_.Add(link);
  if (!bug.component.empty())
    ++links_of_component_[LabelOf(bug.component)][index_.groups[link.test]];
  Heat& heat = heat_[link.test];
  ++link_count_;
  heat = {.value = 1 + Faded(heat.value, link_count_ - heat.since), .since = link_count_};
  if (bpr_) bpr_->Learn(corpus_.bug_vectors[link.bug], link.test, links_.TestsOf(link.bug));
}

TestEvidence Signals::Measure(const BugQuery& query) {
  TestEvidence evidence{.has_embeddings = query.vector && has_embeddings()};
  auto& signals = evidence.signals;
  signals.fill(std::vector<float>(index_.size()));
  if (index_.size() == 0) return evidence;
  const Wording wording = ReadWording(query.report, kSummaryWeight, reader_);
  const std::vector<float> words = MeasureTexts(wording, evidence);
  const std::vector<float> votes = MeasureSimilarBugs(wording, evidence);
  MeasureLabels(query.report, wording, evidence);
  MeasureHistory(evidence);
  if (!evidence.has_embeddings) return evidence;

  signals[Signal::kMeaning] = corpus_.test_vectors.Dots(query.vector);
  signals[Signal::kLikeBestMatches] = Likeness(SharesOfBestMatches(words, evidence));
  signals[Signal::kLikeTestsOfSimilarBugs] = Likeness(votes);
  std::ranges::transform(bpr_->Cosines(query.vector), signals[Signal::kMeaning],
                         signals[Signal::kBpr].begin(), std::minus());
  return evidence;
}

std::vector<float> Signals::MeasureTexts(const Wording& wording, TestEvidence& evidence) const {
  auto& signals = evidence.signals;
  // What most reports say, such as "steps to reproduce", counts for little.
  const size_t bugs = links_.bugs().size();
  const auto novelty = [&, highest = 1 + Rarity(0, bugs)](Term term) {
    return static_cast<float>((1 + Rarity(bug_terms_.Frequency(term), bugs)) / highest);
  };
  std::vector<float> words(index_.size());
  for (const auto [term, count] : wording.words) {
    index_.words.Accumulate(term, Damped(count) * novelty(term), words);
    index_.summaries.Accumulate(term, 1, signals[Signal::kSummaryCovered]);
  }
  for (const auto [term, count] : wording.summary) {
    index_.words.Accumulate(term, novelty(term), signals[Signal::kSummaryWords]);
  }
  for (const auto [term, count] : wording.pairs) {
    index_.pairs.Accumulate(term, Damped(count), signals[Signal::kPairs]);
  }
  ScaleToOne(words);
  ScaleToOne(signals[Signal::kSummaryWords]);
  ScaleToOne(signals[Signal::kPairs], 10);
  signals[Signal::kLength] = index_.lengths;

  std::vector<float> of_group(index_.group_sizes.size());
  for (size_t test = 0; test < words.size(); ++test) {
    signals[Signal::kWords][test] = std::log(words[test] + 0.05F);
    of_group[index_.groups[test]] += words[test] * words[test];
  }
  for (size_t group = 1; group < of_group.size(); ++group) {
    of_group[group] /= std::sqrt(static_cast<float>(index_.group_sizes[group]));
  }
  signals[Signal::kComponentMatches] = ByTest(std::move(of_group), index_);
  ScaleToOne(signals[Signal::kComponentMatches]);
  return words;
}

std::vector<float> Signals::MeasureSimilarBugs(const Wording& wording,
                                               TestEvidence& evidence) const {
  const std::span<const uint32_t> bugs = links_.bugs();
  std::vector<float> cosines(bugs.size());
  const auto rarity = [&](Term term) { return Rarity(bug_terms_.Frequency(term), bugs.size()); };
  for (const auto [term, weight] : TermVector(wording, rarity)) {
    bug_terms_.Accumulate(term, weight, cosines);
  }

  std::vector<float> votes(index_.size());
  for (const uint32_t place : Best(cosines, kSimilarBugs)) {
    const float cosine = cosines[place];
    if (cosine <= 0) break;
    evidence.similar_bugs.push_back({bugs[place], cosine});
    for (const uint32_t test : links_.TestsOf(bugs[place])) votes[test] += cosine * cosine;
  }
  ScaleToOne(evidence.signals[Signal::kSimilarBugs] = votes);

  const float total = std::reduce(votes.begin(), votes.end(), 0.01F);
  std::vector<float> of_group(index_.group_sizes.size());
  for (size_t test = 0; test < votes.size(); ++test) {
    if (votes[test] > 0) of_group[index_.groups[test]] += votes[test] /= total;
  }
  for (float& share : of_group) share = std::sqrt(share);
  evidence.signals[Signal::kComponentOfSimilarBugs] = ByTest(std::move(of_group), index_);
  return votes;
}

void Signals::MeasureLabels(const Item& report, const Wording& wording,
                            TestEvidence& evidence) const {
  auto& signals = evidence.signals;
  if (const Label team = LabelOf(report.team); team != 0) {
    std::ranges::transform(index_.teams, signals[Signal::kSameTeam].begin(),
                           [&](Label other) { return other == team ? 1 : 0; });
  }
  const Label component = LabelOf(report.component);
  if (component == 0) return;
  std::vector<float> of_group(index_.group_labels.size());
  std::ranges::transform(index_.group_labels, of_group.begin(),
                         [&](Label other) { return other == component ? 1 : 0; });
  signals[Signal::kSameComponent] = ByTest(of_group, index_);

  TermBag name = wording.component;
  for (WeightedTerm& one : name) {
    one.weight = Rarity(index_.components.Frequency(one.term), index_.size());
  }
  ScaleToUnitLength(name);
  for (const auto [term, weight] : name) {
    index_.components.Accumulate(term, weight, signals[Signal::kComponentWords]);
  }

  const auto past = links_of_component_.find(component);
  if (past == links_of_component_.end()) return;
  float total = 2;
  for (const auto& [group, count] : past->second) total += count;
  std::ranges::fill(of_group, 0);
  for (const auto& [group, count] : past->second) of_group[group] = std::sqrt(count / total);
  signals[Signal::kComponentHistory] = ByTest(std::move(of_group), index_);
}

void Signals::MeasureHistory(TestEvidence& evidence) const {
  for (size_t test = 0; test < index_.size(); ++test) {
    const auto links = static_cast<float>(links_.links_of_test()[test]);
    if (links == 0) {
      evidence.signals[Signal::kUntried][test] = 1;
      continue;
    }
    evidence.signals[Signal::kPopularity][test] = std::log(1 + links);
    evidence.signals[Signal::kRecency][test] =
        std::log(1 + Faded(heat_[test].value, link_count_ - heat_[test].since));
  }
}

std::vector<float> Signals::Likeness(const std::vector<float>& shares) const {
  const Embeddings& tests = corpus_.test_vectors;
  std::vector<float> centre(tests.dimension());
  for (size_t test = 0; test < shares.size(); ++test) {
    if (shares[test] == 0) continue;
    const Embedding vector = tests[test];
    for (size_t i = 0; i < centre.size(); ++i) {
      centre[i] += shares[test] * vector.scale * static_cast<float>(vector.values[i]);
    }
  }
  Embeddings rounded;
  rounded.Resize(1);
  rounded.Set(0, centre);
  return tests.Dots(rounded[0]);
}

}  // namespace faultgrid
