#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/localization/test_run.h"
#include "formats/coverage/line_coverage.h"

namespace faultgrid {

enum class Verdict { kPassed, kFailed, kSkipped };

// How one try of a test ended.
struct TestOutcome {
  // Its class or module. May be empty.
  std::string suite;
  std::string name;
  Verdict verdict = Verdict::kPassed;
  std::string symptom;

  std::string FullName() const { return suite.empty() ? name : suite + "." + name; }
};

// A symptom made of all that a test has printed. Its first line is `headline`, which may be empty,
// and what GoogleTest says first, else the first FAIL: or ERROR:, else the output's last line.
std::string SymptomOfOutput(absl::string_view headline, absl::string_view output);

// Gives each test its last outcome and its coverage, though tools spell a test's name in different
// ways. Skipped tests are left out, and a test without coverage has none. Adds to `notes` what did
// not match, and fails if nothing did.
absl::StatusOr<std::vector<RecordedTest>> JoinOutcomes(std::vector<CoverageRecord> records,
                                                       std::vector<TestOutcome> tries,
                                                       std::vector<std::string>& notes);

}  // namespace faultgrid
