#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/localization/auto/signals.h"
#include "engine/localization/measures.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// A location's chance to be a witness's cause is in proportion to exp(weights . signals).
using LocatorWeights = std::array<double, kSignalCount>;

struct NamedWeight {
  const char* signal;
  double weight;
};

// What `study locate` fits to all 219 cases of the nine programs that docs/locate-quality.md names.
extern const std::array<NamedWeight, kSignalCount> kBuiltInLocatorWeights;
LocatorWeights BuiltInLocatorWeights();

double Weigh(const LocatorSignals& signals, const LocatorWeights& weights);

// A witness whose cause is known, with a sample of the locations that it runs.
struct LocatorLesson {
  double weight = 0;
  // So many of the first rows are the fault's.
  uint32_t faulty_rows = 0;
  std::vector<LocatorSignals> rows;
  // For each row, the logarithm of how many locations it stands for.
  std::vector<float> log_counts;
};

// The weights of a run's lessons add up to at most 1, in equal parts for its faults.
std::vector<LocatorLesson> DrawLessons(const Spectrum& spectrum,
                                       const std::vector<KnownFault>& faults);

// The factor for the lessons of a case. A program's cases share their faults, so each further one
// teaches less.
double WeightOfCase(size_t cases_of_its_program);

// The weights under which the lessons' faults are most likely, with a normal prior around 0.
// None is below 0.
LocatorWeights FitWeights(const std::vector<LocatorLesson>& lessons);

}  // namespace faultgrid
