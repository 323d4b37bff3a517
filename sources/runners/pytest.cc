#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "formats/coverage/coverage_py.h"
#include "sources/runners/runners.h"
#include "system/files.h"
#include "system/subprocess.h"

namespace faultgrid {

// faultgrid_pytest.py, which says what it writes.
absl::string_view PytestPlugin();

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// pytest's exit statuses above this mean that it could not run the tests, but for kNoTests.
constexpr int kTestsFailed = 1;
constexpr int kNoTests = 5;
constexpr char kCrashed[] = "The test ended Python with ";

// What the processes of one try have told.
struct Events {
  bool any = false;
  std::set<std::string> unended;
  std::vector<TestOutcome> outcomes;
  std::string problem;
  bool broke_off = false;
};

std::vector<fs::path> FilesStartingWith(const fs::path& folder, absl::string_view start) {
  std::vector<fs::path> files = ListFiles(folder, SIZE_MAX).files;
  std::erase_if(files, [&](const fs::path& file) {
    return file.parent_path() != folder || !absl::StartsWith(file.filename().string(), start);
  });
  return files;
}

void Note(const Json& event, Events& events) {
  const std::string kind = event.value("event", "");
  const std::string test = event.value("test", "");
  events.any = true;
  if (kind == "start") events.unended.insert(test);
  if (kind == "problem") events.problem = event.value("text", "");
  if (const int status = event.value("status", 0); status > kTestsFailed && status != kNoTests) {
    events.broke_off = true;
  }
  if (kind != "end") return;
  events.unended.erase(test);
  const std::string verdict = event.value("verdict", "");
  events.outcomes.push_back({.name = test,
                             .verdict = verdict == "passed"   ? Verdict::kPassed
                                        : verdict == "failed" ? Verdict::kFailed
                                                              : Verdict::kSkipped,
                             .symptom = event.value("symptom", "")});
}

absl::StatusOr<Events> TakeEvents(const fs::path& scratch) {
  Events events;
  for (const fs::path& file : FilesStartingWith(scratch, "events.")) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
    fs::remove(file);
    for (const absl::string_view line : absl::StrSplit(bytes, '\n')) {
      const Json event = Json::parse(line.begin(), line.end(), nullptr, /*allow_exceptions=*/false);
      if (event.is_object()) Note(event, events);
    }
  }
  return events;
}

bool NamesPytest(const std::vector<std::string>& words) {
  return std::ranges::any_of(words, [](auto& word) { return absl::EndsWith(word, "pytest"); });
}

ProgramCall CallOf(const TestCommand& command, const fs::path& root, const fs::path& scratch) {
  const std::string cache = absl::StrCat("-o 'cache_dir=", (scratch / "cache").string(), "'");
  return {
      .arguments = command.words,
      .environment = {{"PYTHONPATH", BeforeVariable(scratch / "plugin", ':', "PYTHONPATH")},
                      {"PYTEST_PLUGINS", BeforeVariable("faultgrid_pytest", ',', "PYTEST_PLUGINS")},
                      {"PYTEST_ADDOPTS", BeforeVariable(cache, ' ', "PYTEST_ADDOPTS")},
                      {"PYTHONDONTWRITEBYTECODE", "1"},
                      // The default from Python 3.14 credits a line to its first test only.
                      {"COVERAGE_CORE", "ctrace"},
                      {"FAULTGRID_FOLDER", scratch},
                      {"FAULTGRID_ROOT", root},
                      {"FAULTGRID_TEST_MILLISECONDS",
                       absl::StrCat(absl::ToInt64Milliseconds(command.time_limit))}},
      .output = scratch / "output",
      // A command that never starts pytest would have no limit at all.
      .time_limit = NamesPytest(command.words) ? absl::InfiniteDuration() : command.time_limit,
      .limited_until = scratch / "loaded"};
}

// Starts the command again whenever a test has taken it down.
absl::StatusOr<std::vector<TestOutcome>> RunToEnd(const ProgramCall& call,
                                                  const fs::path& scratch) {
  std::vector<TestOutcome> outcomes;
  std::set<std::string> started;
  while (true) {
    RETURN_IF_ERROR(WriteScratchFile(scratch / "started.json", Json(started).dump()));
    ASSIGN_OR_RETURN(const ProgramEnd end, RunProgram(call));
    ASSIGN_OR_RETURN(Events events, TakeEvents(scratch));
    if (!events.problem.empty()) return absl::InvalidArgumentError(events.problem);
    if (!events.any && NamesPytest(call.arguments))
      return RunnerError("pytest did not start", call.output);
    if (!events.any) {
      return RunnerError(
          absl::StrCat("the command ran no test with pytest, and is neither ctest nor a "
                       "GoogleTest program; it ended with ",
                       end.Describe()),
          call.output);
    }
    if (events.broke_off) return RunnerError("pytest could not run all the tests", call.output);
    const size_t before = started.size();
    for (const std::string& test : events.unended) {
      events.outcomes.push_back(
          {.name = test, .verdict = Verdict::kFailed, .symptom = kCrashed + end.Describe()});
    }
    for (TestOutcome& outcome : events.outcomes) {
      started.insert(outcome.name);
      outcomes.push_back(std::move(outcome));
    }
    if (events.unended.empty() || started.size() == before) return outcomes;
  }
}

}  // namespace

absl::StatusOr<Recording> RunPytest(const TestCommand& command, const fs::path& root,
                                    const fs::path& scratch) {
  RETURN_IF_ERROR(MakeFolder(scratch / "plugin"));
  RETURN_IF_ERROR(WriteScratchFile(scratch / "plugin" / "faultgrid_pytest.py", PytestPlugin()));
  const ProgramCall call = CallOf(command, root, scratch);
  Recording recording;
  ASSIGN_OR_RETURN(recording.outcomes, RunToEnd(call, scratch));
  for (const TestOutcome& outcome : recording.outcomes) {
    if (!absl::StartsWith(outcome.symptom, kCrashed)) continue;
    recording.notes.push_back(
        absl::StrCat(outcome.name, ": ", outcome.symptom, ", so its coverage is lost."));
  }
  if (recording.outcomes.empty()) return RunnerError("pytest ran no test", call.output);
  for (const fs::path& file : FilesStartingWith(scratch, "coverage.")) {
    ASSIGN_OR_RETURN(std::string bytes, ReadFile(file));
    RETURN_IF_ERROR(ReadCoveragePyDatabase(std::move(bytes), file, recording.coverage));
  }
  return recording;
}

}  // namespace faultgrid
