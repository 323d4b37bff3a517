#include "engine/selection/study.h"

#include <algorithm>
#include <map>
#include <span>

#include "absl/strings/str_cat.h"
#include "engine/selection/baselines.h"
#include "engine/selection/links.h"
#include "engine/selection/mix.h"

namespace faultgrid {
namespace {

class Scorecard {
 public:
  Scorecard(const Corpus& corpus, const LinkSplit& split)
      : training_(corpus.tests.size(), split.training) {
    for (const TestLink& link : split.held_out) held_out_[link.bug].push_back(link.test);
    for (const auto& [bug, tests] : held_out_) bugs_.push_back(bug);
  }

  const LinkIndex& training() const { return training_; }
  // Those with a held-out link.
  std::span<const uint32_t> bugs() const { return bugs_; }

  template <typename Number>
  void Add(absl::string_view method, uint32_t bug, const std::vector<Number>& scores) {
    auto sums = std::ranges::find(methods_, method, &MethodScores::method);
    if (sums == methods_.end()) sums = methods_.insert(sums, {std::string(method)});
    const std::vector<double> exact(scores.begin(), scores.end());
    for (const uint32_t test : held_out_[bug]) {
      const Standing standing = StandingOf(exact, test);
      sums->all.Add(standing);
      if (training_.links_of_test()[test] == 0) sums->cold.Add(standing);
    }
  }

  template <typename Number>
  void AddWithoutKnown(absl::string_view method, uint32_t bug, std::vector<Number> scores) {
    for (const uint32_t test : training_.TestsOf(bug)) scores[test] = kExcluded;
    Add(method, bug, scores);
  }

  std::vector<MethodScores> Finish() && { return std::move(methods_); }

 private:
  const LinkIndex training_;
  std::map<uint32_t, std::vector<uint32_t>> held_out_;
  std::vector<uint32_t> bugs_;
  std::vector<MethodScores> methods_;
};

}  // namespace

std::vector<MethodScores> ScoreBaselines(const Corpus& corpus, const LinkSplit& split,
                                         Protocol protocol) {
  Scorecard card(corpus, split);
  const Baselines baselines(corpus, card.training());
  for (const uint32_t bug : card.bugs()) {
    auto scores = baselines.Scores(bug);
    for (int method = 0; method < Baselines::kMethods; ++method) {
      if (protocol == Protocol::kNoTrain && Baselines::NeedsLinks(method)) continue;
      card.AddWithoutKnown(Baselines::kNames[method], bug, std::move(scores[method]));
    }
  }
  return std::move(card).Finish();
}

std::vector<MethodScores> ScoreAuto(const Corpus& corpus, const LinkSplit& split) {
  Scorecard card(corpus, split);
  const TestIndex index(corpus.tests);
  Signals signals(corpus, index);
  const Mix mix = LearnMix(split.training, signals);
  for (const uint32_t bug : card.bugs()) {
    card.AddWithoutKnown("auto", bug, Combine(signals.Measure(BugQuery::OfBug(corpus, bug)), mix));
  }
  return std::move(card).Finish();
}

std::vector<MethodScores> ScoreBpr(const Corpus& corpus, const LinkSplit& split, uint64_t seed) {
  Scorecard card(corpus, split);
  Bpr bpr(corpus, BprStart::kEmbedding, seed);
  bpr.Train(split.training, kBprEpochs.back(), [](int /*epochs*/) {});
  for (const uint32_t bug : card.bugs()) {
    const Bpr::Weights weights = bpr.Place(BugQuery::OfBug(corpus, bug)).weights;
    card.AddWithoutKnown("bpr", bug, bpr.Scores(weights));
  }
  return std::move(card).Finish();
}

std::vector<MethodScores> ScorePaper(const Corpus& corpus, const LinkSplit& split, BprStart start,
                                     uint64_t seed) {
  Scorecard card(corpus, split);
  Bpr bpr(corpus, start, seed);
  bpr.Train(split.training, kBprEpochs.back(), [&](int epochs) {
    if (!std::ranges::binary_search(kBprEpochs, epochs)) return;
    for (const uint32_t bug : card.bugs()) {
      const std::vector<float> cosines = bpr.Scores(bpr.BugWeights(bug));
      for (size_t i = 0; i < kListNames.size(); ++i) {
        const auto list = static_cast<ListKind>(i);
        std::vector<float> scores = cosines;
        ApplyList(list, card.training().TestsOf(bug), card.training().links_of_test(), scores);
        card.Add(PaperMethodName(start, list, epochs), bug, scores);
      }
    }
  });
  return std::move(card).Finish();
}

std::string PaperMethodName(BprStart start, ListKind list, int epochs) {
  return absl::StrCat("bpr:", kBprStartNames[static_cast<int>(start)], ":",
                      kListNames[static_cast<int>(list)], ":", epochs);
}

}  // namespace faultgrid
