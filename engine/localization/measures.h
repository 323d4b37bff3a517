#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "engine/localization/diagnosis.h"

// How good a diagnosis is. Tied locations share their mean position, so a tie earns nothing.

namespace faultgrid {

struct KnownFault {
  // Reaching any of them finds it. Not empty.
  std::vector<uint32_t> locations;
  // May be empty.
  FailureGroup triggers;
};

// The measures by name, as docs/locate-quality.md defines them. Those of the grouping are there
// only if the diagnosis tells faults apart. `faults` is not empty.
std::vector<std::pair<std::string, double>> JudgeDiagnosis(const Diagnosis& diagnosis,
                                                           const std::vector<KnownFault>& faults);

// The locations that head a ranking, as many as count for RankingSimilarity. Ties go by index.
std::vector<uint32_t> HeadOfRanking(const std::vector<double>& scores);

// The sum of 2^-i over the positions i that hold the same location, as a share of its maximum.
double RankingSimilarity(absl::Span<const uint32_t> one, absl::Span<const uint32_t> other);

}  // namespace faultgrid
