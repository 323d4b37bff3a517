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

// What speaks for or against a location as the cause of a witness's failure.
//
// The distance between line numbers is left out on purpose. Benchmarks seed faults between
// preprocessor lines, so a gap gives them away there, and means nothing in real code.
enum LocatorSignal : size_t {
  // All tests.
  kPassingShare,
  kFailingShare,
  kOchiai,
  kNeverPasses,
  kRunByAllFailures,
  // The failures like the witness, weighed three ways: how many miss the location, Ochiai on them,
  // and its rank by that.
  kMissedBySymptom,
  kOchiaiBySymptom,
  kRankBySymptom,
  kMissedByCoverage,
  kOchiaiByCoverage,
  kRankByCoverage,
  kMissedByBoth,
  kOchiaiByBoth,
  kRankByBoth,
  kRunByUnlikeFailures,
  // Its place in its function.
  kFunctionSize,
  kOnlyLine,
  kNextLineSkipped,
  kNextLineMoreSuspect,
  kLastLineRun,
  kBranchDepth,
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
  kConstructor,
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
