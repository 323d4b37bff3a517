#include "engine/selection/test_index.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/selection/wording.h"
#include "engine/text/stop_words.h"

namespace faultgrid {
namespace {

constexpr float kSummaryWeight = 3;
constexpr size_t kMatchesShown = 3;
// A match that weighs less than this share of the best one is not worth showing.
constexpr float kFaintMatch = 0.25;
constexpr size_t kMaxPhrases = 400;

float Total(const TermBag& bag) {
  float total = 0;
  for (const WeightedTerm& one : bag) total += one.weight;
  return total;
}

}  // namespace

TestIndex::TestIndex(std::span<const Item> tests) {
  TermReader reader;
  std::vector<TermBag> word_bags;
  std::vector<TermBag> pair_bags;
  std::vector<TermBag> summary_bags;
  absl::flat_hash_map<Label, uint32_t> group_of_label = {{0, 0}};
  for (const Item& test : tests) {
    Wording wording = ReadWording(test, kSummaryWeight, reader);
    for (const WeightedTerm& one : wording.component) components.Add(one.term, size(), 1);
    const float steps =
        Total(wording.words) - kSummaryWeight * Total(wording.summary) - Total(wording.component);
    lengths.push_back(std::log1p(steps) / 3);
    teams.push_back(LabelOf(test.team));
    const auto [group, is_new] =
        group_of_label.try_emplace(LabelOf(test.component), group_labels.size());
    if (is_new) {
      group_labels.push_back(group->first);
      group_sizes.push_back(0);
    }
    ++group_sizes[groups.emplace_back(group->second)];
    word_bags.push_back(std::move(wording.words));
    pair_bags.push_back(std::move(wording.pairs));
    summary_bags.push_back(std::move(wording.summary));
  }
  words = Bm25Postings<float>(word_bags);
  pairs = Bm25Postings<float>(pair_bags);

  for (uint32_t test = 0; test < size(); ++test) {
    TermBag& bag = summary_bags[test];
    for (WeightedTerm& one : bag) one.weight = Rarity(words.Frequency(one.term), size());
    const float total = Total(bag);
    for (const auto [term, weight] : bag) summaries.Add(term, test, weight / total);
  }

  std::vector<double> squares(size());
  components.Reweigh([&](float /*one*/, uint32_t test, size_t frequency) {
    const double rarity = Rarity(frequency, size());
    squares[test] += rarity * rarity;
    return rarity;
  });
  components.Reweigh([&](float rarity, uint32_t test, size_t /*frequency*/) {
    return rarity / std::sqrt(squares[test]);
  });
}

MatchFinder::MatchFinder(const TestIndex& index, const Item& report, TermReader& reader)
    : index_(index) {
  absl::flat_hash_set<Term> seen;
  std::string previous;
  const auto read = [&](absl::string_view text, float emphasis) {
    reader.Read(text.substr(0, kMaxReadBytes), [&](const TermReader::Word& word) {
      if (phrases_.size() >= kMaxPhrases) return;
      if (const Term pair = PairOf(word.previous, word.term); word.previous != word.term &&
                                                              index.pairs.Frequency(pair) > 0 &&
                                                              seen.insert(pair).second) {
        phrases_.push_back(
            {absl::StrCat(previous, " ", word.spelling), word.previous, word.term, emphasis});
      }
      previous = std::string(word.spelling);
      const bool is_telling =
          previous.size() > 2 && !IsStopWord(previous) && index.words.Frequency(word.term) > 0;
      if (is_telling && seen.insert(word.term).second) {
        phrases_.push_back({previous, word.term, word.term, emphasis});
      }
    });
  };
  read(report.summary, 2);
  read(report.details, 1);
}

std::vector<std::string> MatchFinder::Find(uint32_t test) const {
  std::vector<std::pair<float, const Phrase*>> shared;
  for (const Phrase& phrase : phrases_) {
    const bool is_pair = phrase.first != phrase.last;
    if (is_pair && index_.pairs.Weight(PairOf(phrase.first, phrase.last), test) == 0) continue;
    const float weight = index_.words.Weight(phrase.first, test) +
                         (is_pair ? index_.words.Weight(phrase.last, test) : 0);
    if (weight > 0) shared.emplace_back(-weight * phrase.emphasis, &phrase);
  }
  std::ranges::sort(shared);
  std::vector<std::string> matches;
  absl::flat_hash_set<Term> used;
  for (const auto& [order, phrase] : shared) {
    if (matches.size() == kMatchesShown || order > kFaintMatch * shared.front().first) break;
    if (used.contains(phrase->first) || used.contains(phrase->last)) continue;
    used.insert({phrase->first, phrase->last});
    matches.push_back(phrase->spelling);
  }
  return matches;
}

}  // namespace faultgrid
