#include "engine/selection/baselines.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "engine/text/stop_words.h"

namespace faultgrid {
namespace {

constexpr size_t kNeighbours = 20;
constexpr double kPopularityShare = 0.25;

// The matches of [A-Z]+(?![a-z])|[A-Z]?[a-z]+ in lower case, without single letters and stop words.
TermBag CountWords(const Item& item) {
  const std::string text = absl::StrCat(item.summary, " ", item.component, " ", item.details);
  TermBag counts;
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), absl::ascii_isalpha);
    end = std::find_if_not(start, text.end(), absl::ascii_isupper);
    if (end - start <= 1) {
      end = std::find_if_not(end, text.end(), absl::ascii_islower);
    } else if (end != text.end() && absl::ascii_islower(*end)) {
      --end;
    }
    const std::string word = absl::AsciiStrToLower(std::string(start, end));
    if (word.size() > 1 && !IsStopWord(word)) counts.push_back({TermOf(word), 1});
  }
  MergeTerms(counts);
  return counts;
}

void AddScaledToOne(std::span<const double> scores, double weight, std::span<double> sums) {
  const double highest = std::max(std::ranges::max(scores), 1e-12);
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * scores[i] / highest;
}

}  // namespace

Baselines::Baselines(const Corpus& corpus, const LinkIndex& training)
    : corpus_(corpus), training_(training), known_(training.bugs().begin(), training.bugs().end()) {
  std::ranges::sort(known_);
  std::vector<TermBag> documents;
  documents.reserve(corpus.tests.size() + known_.size());
  for (const Item& test : corpus.tests) documents.push_back(CountWords(test));
  bm25_ = Bm25Postings<double>(documents);
  for (const uint32_t bug : known_) documents.push_back(CountWords(corpus.bugs[bug]));
  for (const TermBag& counts : documents) {
    for (const WeightedTerm& one : counts) ++frequencies_[one.term];
  }
  for (uint32_t i = 0; i < documents.size(); ++i) {
    for (const auto& [term, weight] : TfIdf(documents[i])) tf_idf_.Add(term, i, weight);
  }
}

std::array<std::vector<double>, Baselines::kMethods> Baselines::Scores(uint32_t bug) const {
  const auto tests = std::ssize(corpus_.tests);
  std::array<std::vector<double>, kMethods> scores;
  scores.fill(std::vector<double>(tests));
  std::ranges::copy(training_.links_of_test(), scores[kPopular].begin());

  const TermBag counts = CountWords(corpus_.bugs[bug]);
  for (const auto [term, count] : counts) bm25_.Accumulate(term, count, scores[kBm25]);
  std::vector<double> cosines(tests + known_.size());
  for (const auto& [term, weight] : TfIdf(counts)) tf_idf_.Accumulate(term, weight, cosines);
  scores[kTfIdf].assign(cosines.begin(), cosines.begin() + tests);
  scores[kNearestBugs] = NearestBugs(bug, {cosines.begin() + tests, cosines.end()});

  AddScaledToOne(scores[kBm25], 1, scores[kFusion]);
  AddScaledToOne(scores[kNearestBugs], 1, scores[kFusion]);
  AddScaledToOne(scores[kPopular], kPopularityShare, scores[kFusion]);
  return scores;
}

std::vector<std::pair<Term, double>> Baselines::TfIdf(const TermBag& counts) const {
  const auto documents = static_cast<double>(corpus_.tests.size() + known_.size());
  std::vector<std::pair<Term, double>> weights;
  double squares = 0;
  for (const auto [term, count] : counts) {
    const auto found = frequencies_.find(term);
    const double frequency = found == frequencies_.end() ? 0 : static_cast<double>(found->second);
    const double weight =
        (1 + std::log(double{count})) * (1 + std::log((1 + documents) / (1 + frequency)));
    weights.emplace_back(term, weight);
    squares += weight * weight;
  }
  for (auto& [term, weight] : weights) weight /= std::sqrt(squares);
  return weights;
}

std::vector<double> Baselines::NearestBugs(uint32_t bug, std::vector<double> cosines) const {
  if (const auto own = std::ranges::find(known_, bug); own != known_.end()) {
    cosines[own - known_.begin()] = 0;
  }
  std::vector<uint32_t> nearest(known_.size());
  std::iota(nearest.begin(), nearest.end(), 0);
  const auto count = static_cast<ptrdiff_t>(std::min(kNeighbours, nearest.size()));
  std::ranges::partial_sort(nearest, nearest.begin() + count, {},
                            [&](uint32_t i) { return std::pair(-cosines[i], i); });
  std::vector<double> scores(corpus_.tests.size());
  for (const uint32_t i : std::span(nearest).first(count)) {
    for (const uint32_t test : training_.TestsOf(known_[i])) scores[test] += cosines[i];
  }
  return scores;
}

}  // namespace faultgrid
