#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "engine/localization/spectrum.h"
#include "tests/support/status.h"

namespace faultgrid {

// A row is a digit for each location, then + or -, then any symptom. Location i is line i + 1 of
// src/a.c, and its name is that alone.
inline TestRun RunOf(const std::vector<std::string>& rows) {
  TestRun run;
  const size_t width = rows.front().find_first_of("+-");
  for (uint32_t line = 1; line <= width; ++line) {
    run.locations.push_back({absl::StrCat(line), "src/a.c", "", line});
  }
  for (const std::string& row : rows) {
    RecordedTest test = {absl::StrCat("t", run.tests.size()), row[width] == '-',
                         row.substr(width + 1), BitSet(width)};
    for (size_t i = 0; i < width; ++i) {
      if (row[i] == '1') test.covered.Add(i);
    }
    run.tests.push_back(std::move(test));
  }
  return run;
}

inline Spectrum SpectrumOf(TestRun run) { return Must(Spectrum::Create(Merge(std::move(run)))); }
inline Spectrum SpectrumOf(const std::vector<std::string>& rows) { return SpectrumOf(RunOf(rows)); }

// Each cell is covered, and each test fails, with these chances.
inline std::vector<std::string> RandomRows(Random& random, size_t tests, size_t width,
                                           double covered, double fails) {
  std::vector<std::string> rows(tests);
  for (std::string& row : rows) {
    for (size_t i = 0; i < width; ++i) row += random.Uniform() < covered ? '1' : '0';
    row +=
        random.Uniform() < fails ? absl::StrCat("-error ", random.Below(3) == 0 ? "a" : "b") : "+";
  }
  return rows;
}

}  // namespace faultgrid
