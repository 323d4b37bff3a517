#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace faultgrid {

// No method names more faults than this.
inline constexpr size_t kMaxFaults = 100;

// Indexes into a spectrum's failures, rising.
using FailureGroup = std::vector<uint32_t>;

inline bool Holds(const FailureGroup& group, uint32_t failure) {
  return std::ranges::binary_search(group, failure);
}

struct SuspectedFault {
  // The failures that it explains.
  FailureGroup failures;
  // Its own ranking: per location, higher for those to read sooner.
  std::vector<double> scores;
};

// What a method of localization says.
struct Diagnosis {
  // The one ranking for all faults, per location.
  std::vector<double> scores;
  // Empty for a method that does not tell faults apart.
  std::vector<SuspectedFault> faults;
  // The scores are chances, so that of several locations is their sum.
  bool adds_up = false;
};

// Reads all faults' lists side by side: a location scores 1 over its best rank in any of them. A
// single list keeps its scores.
Diagnosis ReadSideBySide(std::vector<SuspectedFault> faults, size_t locations);

// Sorts the groups by falling size, and pools those past kMaxFaults into the last.
void KeepLargestGroups(std::vector<FailureGroup>& groups);

}  // namespace faultgrid
