#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "sources/runners/gcov.h"
#include "sources/runners/runners.h"
#include "system/files.h"
#include "system/subprocess.h"

namespace faultgrid {
namespace {

// A suite is a line that ends with a dot, and its tests are indented. Either may have a comment.
std::vector<std::string> TestsInListing(absl::string_view listing) {
  std::vector<std::string> tests;
  absl::string_view suite;
  for (const absl::string_view line : absl::StrSplit(listing, '\n')) {
    const absl::string_view name = absl::StripAsciiWhitespace(line.substr(0, line.find("  # ")));
    const bool is_word = !name.empty() && !absl::StrContains(name, ' ');
    if (!absl::StartsWith(line, "  ")) {
      suite = is_word && absl::EndsWith(name, ".") ? name : "";
    } else if (is_word && !suite.empty()) {
      tests.push_back(absl::StrCat(suite, name));
    }
  }
  return tests;
}

TestOutcome OutcomeOf(const std::string& name, const ProgramEnd& end, absl::string_view output) {
  if (end.ok()) {
    // A disabled test is listed too.
    const bool ran = !absl::StrContains(output, "[  SKIPPED ] 1 test") &&
                     !absl::StrContains(output, "[  PASSED  ] 0 tests");
    return {.name = name, .verdict = ran ? Verdict::kPassed : Verdict::kSkipped};
  }
  const bool is_late = end.stopped || absl::StrContains(output, kPastTimeLimit);
  return {.name = name,
          .verdict = Verdict::kFailed,
          .symptom = is_late ? kPastTimeLimit
                             : SymptomOfOutput(end.signal != 0 ? end.Describe() : "", output)};
}

}  // namespace

absl::StatusOr<Recording> RunGoogleTest(const TestCommand& command,
                                        const std::filesystem::path& scratch) {
  ASSIGN_OR_RETURN(GcovCollector gcov, GcovCollector::Create(command, scratch));
  const std::filesystem::path output = scratch / "output";
  // Of two equal flags, the later counts. The tests are numbered from 1.
  const auto run = [&](size_t test, const std::string& flag) {
    ProgramCall call{.arguments = command.words,
                     .environment = gcov.Environment(test, command.time_limit),
                     .output = output,
                     .time_limit = command.time_limit + kDumpTime};
    call.arguments.insert(call.arguments.end(), {flag, "--gtest_color=no", "--gtest_output="});
    return RunProgram(call);
  };
  ASSIGN_OR_RETURN(const ProgramEnd listed, run(0, "--gtest_list_tests"));
  ASSIGN_OR_RETURN(const std::string listing, ReadFile(output));
  const std::vector<std::string> tests = TestsInListing(listing);
  if (!listed.ok() || tests.empty()) return RunnerError("the program lists no test", output);

  Recording recording;
  for (size_t i = 0; i < tests.size(); ++i) {
    command.on_progress(i, tests.size());
    ASSIGN_OR_RETURN(const ProgramEnd end, run(i + 1, "--gtest_filter=" + tests[i]));
    recording.outcomes.push_back(OutcomeOf(tests[i], end, ReadFile(output).value_or("")));
    RETURN_IF_ERROR(gcov.Read(i + 1, recording.outcomes.back(), recording.coverage));
    if (end.ok()) RETURN_IF_ERROR(gcov.CheckInstrumented());
  }
  RETURN_IF_ERROR(gcov.CheckInstrumented());
  return recording;
}

}  // namespace faultgrid
