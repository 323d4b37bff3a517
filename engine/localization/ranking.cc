#include "engine/localization/ranking.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {

absl::StatusOr<Places> GatherPlaces(const std::vector<CodeLocation>& locations,
                                    Granularity granularity) {
  const bool by_function = granularity == Granularity::kFunction;
  const auto is_unknown = [&](const CodeLocation& one) {
    return (by_function ? one.function : one.file).empty();
  };
  if (granularity != Granularity::kLine && std::ranges::all_of(locations, is_unknown)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the coverage names no ", by_function ? "functions" : "files", "; rank it --by line"));
  }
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
                                    bool adds_up) {
  std::vector<double> totals(places.places.size(),
                             adds_up ? 0 : std::numeric_limits<double>::lowest());
  for (size_t i = 0; i < scores.size(); ++i) {
    double& total = totals[places.place_of[i]];
    total = adds_up ? total + scores[i] : std::max(total, scores[i]);
  }
  const std::vector<double> mean_ranks = RanksFromBest(totals);
  std::vector<RankedPlace> list;
  for (uint32_t place = 0; place < totals.size(); ++place) list.push_back({place, totals[place]});
  std::ranges::stable_sort(list, {}, [&](const RankedPlace& one) { return mean_ranks[one.place]; });
  for (size_t first = 0; first < list.size(); first += list[first].tied) {
    const auto tied = static_cast<uint32_t>(2 * (mean_ranks[list[first].place] - first) - 1);
    for (size_t i = first; i < first + tied; ++i) {
      list[i] = {list[i].place, list[first].score, static_cast<uint32_t>(first + 1), tied};
    }
  }
  return list;
}

}  // namespace faultgrid
