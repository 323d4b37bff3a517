#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/localization/bit_set.h"

namespace faultgrid {

inline constexpr size_t kMaxRunTests = 1'000'000;
inline constexpr size_t kMaxRunLocations = 5'000'000;
// Tests times locations: 4 GiB of bits.
inline constexpr size_t kMaxRunCells = size_t{1} << 35;

// A place that a test can run, most often a line.
struct CodeLocation {
  // As the input spells it.
  std::string name;
  // Each is empty, or 0, where the input does not say.
  std::string file;
  std::string function;
  uint32_t line = 0;
};

struct RecordedTest {
  std::string name;
  bool failed = false;
  // What the runner said of a failure: a message on the first line, and maybe a stack trace.
  std::string symptom;
  // Indexes into the run's locations.
  BitSet covered;
};

// What the tests ran, and how they ended.
struct TestRun {
  std::vector<CodeLocation> locations;
  std::vector<RecordedTest> tests;

  // Drops the other locations.
  void KeepLocations(const BitSet& kept);
};

}  // namespace faultgrid
