#include "engine/localization/diagnosis.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/statistics/ranks.h"

namespace faultgrid {

Diagnosis ReadSideBySide(std::vector<SuspectedFault> faults, size_t locations) {
  Diagnosis diagnosis{.scores = std::vector<double>(locations), .faults = std::move(faults)};
  if (diagnosis.faults.size() == 1) {
    diagnosis.scores = diagnosis.faults.front().scores;
    return diagnosis;
  }
  for (const SuspectedFault& fault : diagnosis.faults) {
    const std::vector<double> ranks = RanksFromBest(fault.scores);
    for (size_t i = 0; i < locations; ++i) {
      diagnosis.scores[i] = std::max(diagnosis.scores[i], 1 / ranks[i]);
    }
  }
  return diagnosis;
}

void KeepLargestGroups(std::vector<FailureGroup>& groups) {
  std::erase_if(groups, [](const FailureGroup& group) { return group.empty(); });
  std::ranges::stable_sort(groups, std::greater(), &FailureGroup::size);
  if (groups.size() <= kMaxFaults) return;
  FailureGroup& rest = groups[kMaxFaults - 1];
  for (size_t i = kMaxFaults; i < groups.size(); ++i) {
    rest.insert(rest.end(), groups[i].begin(), groups[i].end());
  }
  std::ranges::sort(rest);
  groups.resize(kMaxFaults);
}

}  // namespace faultgrid
