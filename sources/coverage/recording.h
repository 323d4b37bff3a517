#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/localization/test_run.h"
#include "formats/coverage/line_coverage.h"
#include "formats/coverage/outcomes.h"
#include "sources/coverage/source_tree.h"

namespace faultgrid {

// What was read from files, or collected from a test command.
struct Recording {
  // From a format that has both coverage and outcomes. Then the next two are empty.
  std::optional<TestRun> whole;
  LineCoverage coverage;
  std::vector<TestOutcome> outcomes;

  // A file of coverage.py's that the user recorded, if there is one.
  std::optional<std::string> coverage_py_file;
  // faultgrid ran the tests, so it names files from the root of the sources.
  bool collected = false;
  // What the user should know, a sentence each.
  std::vector<std::string> notes;
};

// What to leave out of a run.
struct RunFilter {
  bool include_tests = false;
  // Patterns for the paths of source files, as in a shell, where * also matches a slash.
  std::vector<std::string> exclude;
  // The failures with any of these in their name or symptom.
  std::vector<std::string> ignore_failures;
};

// Joins coverage and outcomes, and applies the filter. Adds to the recording's notes.
absl::StatusOr<TestRun> AssembleRun(Recording& recording, const RunFilter& filter,
                                    SourceTree& sources);

}  // namespace faultgrid
