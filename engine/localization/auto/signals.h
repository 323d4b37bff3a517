#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/localization/auto/code_map.h"
#include "engine/localization/auto/likeness.h"
#include "engine/localization/spectrum.h"
#include "engine/localization/symptoms.h"

namespace faultgrid {

// What speaks for a location as the cause of a witness's failure. No weight is below 0. So of two
// lines in a function that the stack trace does not favour, one that the same failures and fewer
// passing tests run never comes later.
//
// The shape of the code is left out on purpose, as it teaches the habits of a benchmark. One that
// seeds its faults between preprocessor lines gives them away by the gaps in the line numbers.
enum LocatorSignal : size_t {
  // All tests.
  kFewPasses,
  kRunByAllFailures,
  // The failures like the witness, weighed three ways: how few of them miss the location, how
  // unlikely they are to run it by chance, and its rank by Ochiai on them.
  kRecallBySymptom,
  kSurpriseBySymptom,
  kRankBySymptom,
  kRecallByCoverage,
  kSurpriseByCoverage,
  kRankByCoverage,
  kRecallByBoth,
  kSurpriseByBoth,
  kRankByBoth,
  // The best Ochiai in its function, as a share of the best of all.
  kFunctionSuspicion,
  // The stack trace.
  kInnermostFrame,
  kOnTrace,
  kFunctionOnTrace,
  kJustBeforeFrame,
  // Names.
  kFunctionInTestName,
  kTestNameInFunction,
  kModuleInSuiteName,
  kFunctionInMessage,
  kNoConstructor,
  kSignalCount,
};

using LocatorSignals = std::array<float, kSignalCount>;

// The locations that a witness runs, each with its signals.
struct Suspects {
  std::vector<uint32_t> locations;
  std::vector<LocatorSignals> signals;
};

Suspects GatherSignals(const Spectrum& spectrum, const CodeMap& code, const Witness& witness,
                       const Symptom& symptom);

}  // namespace faultgrid
