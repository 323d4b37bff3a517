#include "worker/tasks/fault_ranking.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/localization/ranking.h"
#include "engine/localization/symptoms.h"
#include "protocol/spectrum_message.h"

namespace faultgrid {
namespace {

constexpr size_t kMaxOwnList = 1000;

void Add(const RankedPlace& place, v1::FaultRanking::List& list) {
  list.add_places(place.place);
  list.add_scores(place.score);
  list.add_ranks(place.rank);
  list.add_tied(place.tied);
}

std::string CommonMessage(const std::vector<Symptom>& symptoms, const FailureGroup& failures) {
  std::map<absl::string_view, int> counts;
  for (const uint32_t failure : failures) {
    const std::string& message = symptoms[failure].message;
    counts[message] += message.empty() ? 0 : 1;
  }
  return std::string(
      std::ranges::max_element(counts, {}, [](auto& one) { return one.second; })->first);
}

// The names are distinct, as a group of triggers gives its own only once.
std::vector<std::string> NamesOf(const std::vector<FailureGroup>& groups,
                                 const v1::LocateTask& task) {
  std::vector<v1::KnownFault> unused(task.triggers().begin(), task.triggers().end());
  std::vector<std::string> names;
  for (const FailureGroup& group : groups) {
    const auto known = std::ranges::find_if(unused, [&](const v1::KnownFault& one) {
      return std::ranges::equal(one.failures(), group);
    });
    names.push_back(known == unused.end() ? absl::StrCat(names.size() + 1) : known->name());
    if (known != unused.end()) unused.erase(known);
  }
  return names;
}

std::vector<RankedPlace> OwnList(const SuspectedFault& fault, bool adds_up,
                                 const Spectrum& spectrum, const Places& places) {
  BitSet blocks;
  for (const uint32_t failure : fault.failures) blocks.AddAll(spectrum.BlocksOfFailure(failure));
  return RankPlaces(places, fault.scores, adds_up, spectrum.LocationsOf(blocks));
}

}  // namespace

v1::FaultRanking DescribeDiagnosis(const Diagnosis& diagnosis, const Spectrum& spectrum,
                                   const v1::LocateTask& task) {
  const Places places = GatherPlaces(spectrum.locations(), FromMessage(task.granularity()));
  v1::FaultRanking ranking;
  *ranking.mutable_places() = ToMessage(places.places);
  ranking.set_has_chances(diagnosis.adds_up);
  for (const RankedPlace& place : RankPlaces(places, diagnosis.scores, diagnosis.adds_up,
                                             BitSet::Full(spectrum.locations().size()))) {
    Add(place, *ranking.mutable_merged());
  }
  for (uint32_t failure = 0; failure < spectrum.failures().size(); ++failure) {
    if (Holds(spectrum.CoveredFailures(), failure)) continue;
    ranking.add_unexplained(spectrum.failures()[failure].name);
  }

  std::vector<FailureGroup> groups;
  groups.reserve(diagnosis.faults.size());
  for (const SuspectedFault& fault : diagnosis.faults) groups.push_back(fault.failures);
  const std::vector<std::string> names = NamesOf(groups, task);
  const std::vector<Symptom> symptoms = ReadSymptoms(spectrum);
  const std::vector<std::vector<uint32_t>> related = RelatedFaults(symptoms, groups);
  ranking.mutable_fault_of()->Resize(places.places.size(), 0);
  std::vector<double> best_fit(places.places.size(), std::numeric_limits<double>::lowest());
  for (size_t i = 0; i < groups.size(); ++i) {
    v1::FaultRanking::Fault& fault = *ranking.add_faults();
    fault.set_name(names[i]);
    for (const uint32_t failure : groups[i]) fault.add_failures(spectrum.failures()[failure].name);
    fault.set_message(CommonMessage(symptoms, groups[i]));
    for (const uint32_t other : related[i]) fault.add_related(names[other]);
    const auto list = OwnList(diagnosis.faults[i], diagnosis.adds_up, spectrum, places);
    for (const auto& one : list | std::views::take(kMaxOwnList)) Add(one, *fault.mutable_list());
    for (const RankedPlace& one : list) {
      const double fit = diagnosis.adds_up ? one.score : -(one.rank + one.tied / 2.0);
      if (fit <= best_fit[one.place]) continue;
      best_fit[one.place] = fit;
      ranking.set_fault_of(one.place, i + 1);
    }
  }
  return ranking;
}

}  // namespace faultgrid
