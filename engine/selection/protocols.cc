#include "engine/selection/protocols.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"

namespace faultgrid {

LinkSplit SplitLinks(std::span<const TestLink> links, Protocol protocol, uint32_t fold) {
  // The first folds take a link more.
  const auto start_of = [&](size_t number) {
    const size_t size = links.size() / kLinkFolds;
    return links.begin() +
           std::ptrdiff_t(number * size + std::min(number, links.size() % kLinkFolds));
  };
  LinkSplit split{.held_out = {start_of(fold), start_of(fold + 1)}};
  if (protocol == Protocol::kNoTrain || split.held_out.empty()) return split;
  split.training.assign(links.begin(), start_of(fold));
  if (protocol != Protocol::kForward) {
    split.training.insert(split.training.end(), start_of(fold + 1), links.end());
    return split;
  }
  const int64_t now = split.held_out.front().time;
  std::erase_if(split.training, [&](const TestLink& link) { return link.time >= now; });
  absl::flat_hash_set<uint32_t> seen;
  for (const TestLink& link : split.training) seen.insert(link.bug);
  std::erase_if(split.held_out, [&](const TestLink& link) { return seen.contains(link.bug); });
  return split;
}

Standing StandingOf(std::span<const double> scores, uint32_t test) {
  constexpr double kNoise = 5e-11;
  Standing standing;
  if (std::isinf(scores[test])) return standing;
  for (const double score : scores) {
    const double lead = score - scores[test];
    standing.above += lead > kNoise ? 1 : 0;
    standing.tied += std::abs(lead) <= kNoise ? 1 : 0;
  }
  return standing;
}

void RankSums::Add(Standing standing) {
  ++links;
  for (size_t i = 0; i < kCutoffs.size(); ++i) {
    const size_t last = std::min(standing.above + standing.tied, kCutoffs[i]);
    for (size_t rank = standing.above + 1; rank <= last; ++rank) {
      const double chance = 1 / static_cast<double>(standing.tied);
      recall[i] += chance;
      ndcg[i] += chance / std::log2(rank + 1);
    }
  }
}

}  // namespace faultgrid
