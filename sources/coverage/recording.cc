#include "sources/coverage/recording.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/coverage/coverage_py.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"
#include "sources/coverage/test_code.h"

namespace faultgrid {
namespace {

using LocationsByFile = std::map<std::string, std::vector<CodeLocation*>>;

LocationsByFile ByFile(std::vector<CodeLocation>& locations) {
  LocationsByFile files;
  for (CodeLocation& location : locations) files[location.file].push_back(&location);
  return files;
}

void CompleteFromSources(std::vector<CodeLocation>& locations, bool rename, SourceTree& sources) {
  for (const auto& [file, lines] : ByFile(locations)) {
    const auto has_function = [](const CodeLocation* line) { return !line->function.empty(); };
    if (absl::EndsWith(file, ".py") && std::ranges::none_of(lines, has_function)) {
      NamePythonFunctions(sources.TextOf(file), lines);
    }
    if (!rename) continue;
    const std::string path = sources.FromRoot(file);
    for (CodeLocation* line : lines) {
      line->file = path;
      line->name = absl::StrCat(path, ":", line->line);
    }
  }
}

// coverage.py's sysmon core reports each instruction once. So a line has one test, or now and then
// two or three, and many tests seem to run nothing. Tests that just happen to share no line are
// few, and each runs some code of the program.
absl::Status RefuseFirstTestOnly(const TestRun& run, const BitSet& program,
                                 const std::string& file_name) {
  constexpr size_t kTooManyForChance = 25;
  constexpr double kFewTestsPerLine = 1.5;
  BitSet seen;
  size_t idle = 0;
  size_t cells = 0;
  for (const RecordedTest& test : run.tests) {
    const size_t lines = test.covered.CountShared(program);
    seen.AddAll(test.covered);
    cells += lines;
    if (lines == 0) ++idle;
  }
  const size_t lines = seen.CountShared(program);
  const bool many_idle = idle >= 2 && 4 * idle >= run.tests.size();
  const bool is_suspect = many_idle ? cells < kFewTestsPerLine * lines
                                    : cells == lines && run.tests.size() >= kTooManyForChance;
  if (!is_suspect) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      file_name,
      ": each line is credited to its first test only, as coverage.py does by default from Python "
      "3.14; "
      "record it again with COVERAGE_CORE=ctrace, or use `faultgrid locate -- pytest`"));
}

// Returns the locations that are left.
BitSet Exclude(const TestRun& run, BitSet kept, const std::vector<std::string>& patterns,
               std::vector<std::string>& notes) {
  for (const std::string& pattern : patterns) {
    // It may match any run of whole parts of a path.
    const std::string anywhere = "*/" + std::string(absl::StripSuffix(pattern, "/"));
    bool is_used = false;
    for (size_t i = 0; i < run.locations.size(); ++i) {
      const CodeLocation& location = run.locations[i];
      const std::string path = "//" + (location.file.empty() ? location.name : location.file);
      if (fnmatch(anywhere.c_str(), path.c_str(), FNM_LEADING_DIR) != 0) continue;
      kept.Remove(i);
      is_used = true;
    }
    if (!is_used) notes.push_back(absl::StrCat("--exclude ", Quoted(pattern), " matches no file."));
  }
  return kept;
}

void IgnoreFailures(TestRun& run, const std::vector<std::string>& texts,
                    std::vector<std::string>& notes) {
  for (const std::string& text : texts) {
    const size_t count = std::erase_if(run.tests, [&](const RecordedTest& test) {
      return test.failed &&
             (absl::StrContains(test.name, text) || absl::StrContains(test.symptom, text));
    });
    notes.push_back(
        absl::StrCat("Left out ", Counted(count, "failure"), " with ", Quoted(text), "."));
  }
}

absl::StatusOr<TestRun> Join(Recording& recording, SourceTree& sources) {
  if (recording.whole) return *std::move(recording.whole);
  TestRun run{.locations = recording.coverage.TakeLocations()};
  CompleteFromSources(run.locations, recording.collected, sources);
  ASSIGN_OR_RETURN(run.tests, JoinOutcomes(std::move(recording.coverage.records()),
                                           std::move(recording.outcomes), recording.notes));
  RETURN_IF_ERROR(CheckRunSize(run.tests.size(), run.locations.size(), "the test run", 1));
  return run;
}

}  // namespace

absl::StatusOr<TestRun> AssembleRun(Recording& recording, const RunFilter& filter,
                                    SourceTree& sources) {
  ASSIGN_OR_RETURN(TestRun run, Join(recording, sources));
  const CodeKinds kinds = SortOutTestCode(run, sources);
  if (recording.coverage_py_file) {
    RETURN_IF_ERROR(RefuseFirstTestOnly(run, kinds.program, *recording.coverage_py_file));
  }
  IgnoreFailures(run, filter.ignore_failures, recording.notes);

  BitSet kept = kinds.program;
  if (filter.include_tests) {
    kept.AddAll(kinds.tests);
  } else if (!kinds.test_files.empty()) {
    recording.notes.push_back(absl::StrCat("Left out as test code: ", QuotedList(kinds.test_files),
                                           ". --include-tests ranks it too."));
  }
  run.KeepLocations(Exclude(run, std::move(kept), filter.exclude, recording.notes));
  return run;
}

}  // namespace faultgrid
