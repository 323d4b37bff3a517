#include "engine/localization/ranking.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {

Places GatherPlaces(const std::vector<CodeLocation>& locations, Granularity granularity) {
  const bool by_function = granularity == Granularity::kFunction;
  Places found;
  absl::flat_hash_map<std::string, uint32_t> index;
  for (CodeLocation location : locations) {
    uint32_t place = found.places.size();
    if (granularity != Granularity::kLine && !location.file.empty()) {
      if (!by_function) location = {.file = location.file};
      location.name =
          absl::StrCat(location.file, location.function.empty() ? "" : "#", location.function);
      place = index.try_emplace(location.name, place).first->second;
    }
    found.place_of.push_back(place);
    if (place == found.places.size()) {
      found.places.push_back(std::move(location));
    } else {
      found.places[place].line = std::min(found.places[place].line, location.line);
    }
  }
  return found;
}

std::vector<RankedPlace> RankPlaces(const Places& places, const std::vector<double>& scores,
                                    bool adds_up, const BitSet& wanted) {
  std::vector<RankedPlace> list;
  // Per place, 1 more than its index in the list.
  std::vector<uint32_t> entries(places.places.size());
  wanted.ForEach([&](uint32_t location) {
    uint32_t& entry = entries[places.place_of[location]];
    if (entry == 0) {
      list.push_back({places.place_of[location], scores[location]});
      entry = list.size();
      return;
    }
    double& total = list[entry - 1].score;
    total = adds_up ? total + scores[location] : std::max(total, scores[location]);
  });

  std::vector<double> totals(list.size());
  std::ranges::transform(list, totals.begin(), &RankedPlace::score);
  const std::vector<double> mean_ranks = RanksFromBest(totals);
  const auto mean_rank = [&](const RankedPlace& one) { return mean_ranks[entries[one.place] - 1]; };
  std::ranges::stable_sort(list, {}, mean_rank);
  for (size_t first = 0; first < list.size(); first += list[first].tied) {
    const auto tied = static_cast<uint32_t>(2 * (mean_rank(list[first]) - first) - 1);
    for (size_t i = first; i < first + tied; ++i) {
      list[i] = {list[i].place, list[first].score, static_cast<uint32_t>(first + 1), tied};
    }
  }
  return list;
}

}  // namespace faultgrid
