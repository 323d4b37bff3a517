#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "formats/coverage/xml_reports.h"
#include "sources/runners/gcov.h"
#include "sources/runners/runners.h"
#include "system/files.h"
#include "system/subprocess.h"

// CTest itself runs the tests, with all their properties and the user's options. It does so from a
// scratch folder, whose list of tests includes the build tree's, so that its logs go there too.

namespace faultgrid {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

struct ListedTest {
  std::string name;
  absl::Duration time_limit;
};

// As an argument in a CMake script.
std::string Literal(absl::string_view text) {
  return absl::StrCat(
      "\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"$", "\\$"}}), "\"");
}

// Removes --test-dir from `words`.
absl::StatusOr<fs::path> TakeBuildFolder(std::vector<std::string>& words) {
  fs::path folder = ".";
  std::vector<std::string> kept;
  for (size_t i = 0; i < words.size(); ++i) {
    absl::string_view word = words[i];
    if (absl::StartsWith(word, "--preset")) {
      return absl::InvalidArgumentError(
          "locate cannot follow ctest's --preset; name the build folder with --test-dir");
    }
    if (word == "--test-dir" && i + 1 < words.size()) {
      folder = words[++i];
    } else if (absl::ConsumePrefix(&word, "--test-dir=")) {
      folder = std::string(word);
    } else if (word != "--stop-on-failure") {
      kept.push_back(words[i]);
    }
  }
  words = std::move(kept);
  if (Exists(folder / "CTestTestfile.cmake")) return fs::canonical(folder);
  return absl::NotFoundError(absl::StrCat(
      fs::absolute(folder).lexically_normal().string(),
      ": there is no CTestTestfile.cmake here; name the build folder with `ctest --test-dir`"));
}

absl::StatusOr<std::vector<ListedTest>> ListTests(ProgramCall call, absl::Duration time_limit) {
  call.arguments.emplace_back("--show-only=json-v1");
  call.errors = call.output.string() + ".errors";
  RETURN_IF_ERROR(RunProgram(call).status());
  ASSIGN_OR_RETURN(const std::string text, ReadFile(call.output));
  const Json listing = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  std::vector<ListedTest> tests;
  absl::flat_hash_set<std::string> names;
  for (const Json& entry : listing.is_object() ? listing.value("tests", Json()) : Json()) {
    ListedTest test = {entry.value("name", ""), time_limit};
    for (const Json& property : entry.value("properties", Json())) {
      const double seconds =
          property.value("name", "") == "TIMEOUT" ? property.value("value", 0.0) : 0;
      if (seconds > 0) test.time_limit = std::min(time_limit, absl::Seconds(seconds));
    }
    if (names.insert(test.name).second) tests.push_back(std::move(test));
  }
  if (tests.empty()) return RunnerError("ctest lists no test", *call.errors);
  return tests;
}

// In a list of tests, ENVIRONMENT adds to what a test has.
std::string PropertiesOf(const ListedTest& test, size_t number, const GcovCollector& gcov) {
  std::string script =
      absl::StrCat("set_tests_properties(", Literal(test.name), " PROPERTIES TIMEOUT ",
                   absl::ToDoubleSeconds(test.time_limit + kDumpTime));
  for (const auto& [name, value] : gcov.Environment(number, test.time_limit)) {
    absl::StrAppend(&script, " ENVIRONMENT ", Literal(absl::StrCat(name, "=", value)));
  }
  return script + ")\n";
}

}  // namespace

absl::StatusOr<Recording> RunCtest(const TestCommand& command, const fs::path& scratch) {
  ASSIGN_OR_RETURN(GcovCollector gcov, GcovCollector::Create(command, scratch));
  // gtest_discover_tests may run the test programs to list their tests.
  ProgramCall call{.arguments = command.words,
                   .environment = {{"GCOV_PREFIX", scratch / "listing"}},
                   .folder = scratch,
                   .output = scratch / "output"};
  ASSIGN_OR_RETURN(const fs::path build, TakeBuildFolder(call.arguments));
  const std::string custom = Literal((build / "CTestCustom.cmake").string());
  RETURN_IF_ERROR(
      WriteScratchFile(scratch / "CTestCustom.cmake", "include(" + custom + " OPTIONAL)\n"));
  std::string script = absl::StrCat("subdirs(", Literal(build.string()), ")\n");
  RETURN_IF_ERROR(WriteScratchFile(scratch / "CTestTestfile.cmake", script));
  ASSIGN_OR_RETURN(const std::vector<ListedTest> tests, ListTests(call, command.time_limit));

  for (size_t i = 0; i < tests.size(); ++i) script += PropertiesOf(tests[i], i, gcov);
  RETURN_IF_ERROR(WriteScratchFile(scratch / "CTestTestfile.cmake", script));
  const fs::path report = scratch / "junit.xml";
  call.arguments.insert(call.arguments.end(), {"--output-junit", report});
  RETURN_IF_ERROR(RunProgram(call).status());
  const absl::StatusOr<std::string> xml = ReadFile(report);
  if (!xml.ok()) return RunnerError("ctest wrote no report, which needs CMake 3.21", call.output);

  Recording recording;
  ASSIGN_OR_RETURN(recording.outcomes, ReadJunit(*xml, "ctest's report"));
  if (!absl::StrContains(*xml, "status=\"run\"") && !absl::StrContains(*xml, "status=\"fail\"")) {
    return RunnerError("ctest ran no test; build them first", call.output);
  }
  absl::flat_hash_map<absl::string_view, size_t> numbers;
  for (const ListedTest& test : tests) numbers.emplace(test.name, numbers.size());
  for (size_t done = 0; TestOutcome& outcome : recording.outcomes) {
    command.on_progress(done++, recording.outcomes.size());
    if (absl::StrContains(outcome.symptom, kPastTimeLimit)) outcome.symptom = kPastTimeLimit;
    if (!numbers.contains(outcome.name)) continue;
    RETURN_IF_ERROR(gcov.Read(numbers[outcome.name], outcome, recording.coverage));
  }
  RETURN_IF_ERROR(gcov.CheckInstrumented());
  return recording;
}

}  // namespace faultgrid
