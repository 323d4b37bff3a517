#include "engine/selection/ranking.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace faultgrid {

void ApplyList(ListKind kind, std::span<const uint32_t> known,
               std::span<const uint32_t> links_of_test, std::span<float> scores) {
  switch (kind) {
    case ListKind::kAll:
      break;
    case ListKind::kNew:
      for (const uint32_t test : known) scores[test] = kExcluded;
      break;
    case ListKind::kKnownFirst:
      for (const uint32_t test : known) scores[test] += kPromotion;
      break;
    case ListKind::kRandom:
      std::ranges::fill(scores, 0);
      break;
    case ListKind::kPopular:
      std::ranges::copy(links_of_test, scores.begin());
      break;
  }
}

std::vector<uint32_t> Best(std::span<const float> scores, size_t count) {
  const auto is_better = [&](uint32_t a, uint32_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  };
  // A heap with the worst on top. Nearly all scores fail one comparison with it.
  std::vector<uint32_t> best;
  float to_beat = kExcluded;
  for (uint32_t i = 0; i < scores.size() && count > 0; ++i) {
    if (!(scores[i] > to_beat)) continue;
    if (best.size() == count) {
      std::ranges::pop_heap(best, is_better);
      best.pop_back();
    }
    best.push_back(i);
    std::ranges::push_heap(best, is_better);
    if (best.size() == count) to_beat = scores[best.front()];
  }
  std::ranges::sort_heap(best, is_better);
  return best;
}

std::vector<MergedTest> MergeLists(std::span<const std::vector<uint32_t>> lists, size_t count) {
  absl::flat_hash_map<uint32_t, std::vector<MergedTest::Place>> places;
  for (uint32_t list = 0; list < lists.size(); ++list) {
    for (uint32_t place = 0; place < lists[list].size(); ++place) {
      places[lists[list][place]].push_back({list, place});
    }
  }
  std::vector<double> need(lists.size(), 1);
  const auto offer = [&](uint32_t test) {
    double gain = 0;
    for (const auto [list, place] : places.at(test)) gain += need[list] / (place + 1);
    return std::pair(gain, -int64_t{test});
  };

  // Gains only shrink, so an offer that is still the best when it is renewed can be taken.
  std::priority_queue<std::pair<double, int64_t>> offers;
  for (const auto& [test, unused] : places) offers.push(offer(test));
  std::vector<MergedTest> merged;
  while (!offers.empty() && merged.size() < count) {
    const auto test = static_cast<uint32_t>(-offers.top().second);
    offers.pop();
    if (const auto renewed = offer(test); !offers.empty() && renewed < offers.top()) {
      offers.push(renewed);
      continue;
    }
    merged.push_back({test, offer(test).first, places.at(test)});
    std::ranges::stable_sort(merged.back().places, {}, &MergedTest::Place::place);
    for (const auto [list, place] : merged.back().places) need[list] *= 1 - 0.5 / (place + 1);
  }
  return merged;
}

}  // namespace faultgrid
