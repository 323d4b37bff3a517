#pragma once

#include <cstdint>
#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"
#include "engine/localization/symptoms.h"

namespace faultgrid {

// A failure that stands for those like it. `auto` ranks the locations once for each witness.
struct Witness {
  uint32_t failure = 0;
  // How like it each failure is, from 0 to 1: cosines, in which what is rare counts for more.
  std::vector<float> by_symptom;
  std::vector<float> by_coverage;
  // How strongly each failure has a cause of its own, from 0 to 1: both run code that the other
  // does not, and that few passing tests do. Many faults share a message, such as "assertion
  // failed".
  std::vector<float> apart;

  float Likeness(uint32_t other) const { return (by_symptom[other] + by_coverage[other]) / 2; }
};

// Each witness is the failure least like those before it. Where `triggers` are known, they stand
// in for the symptoms, and each group that runs any location has a witness.
std::vector<Witness> ChooseWitnesses(const Spectrum& spectrum, const std::vector<Symptom>& symptoms,
                                     const std::vector<FailureGroup>& triggers);

}  // namespace faultgrid
