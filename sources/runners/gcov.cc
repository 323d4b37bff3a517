#include "sources/runners/gcov.h"

#include <charconv>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "formats/coverage/json_reports.h"
#include "sources/runners/runners.h"
#include "system/files.h"
#include "system/subprocess.h"

namespace faultgrid {

// crash_shim.c, compiled.
absl::string_view CrashShim();

namespace fs = std::filesystem;

absl::StatusOr<GcovCollector> GcovCollector::Create(const TestCommand& command,
                                                    const fs::path& scratch) {
  if (!FindProgram(command.gcov)) {
    return absl::NotFoundError(absl::StrCat("there is no program '", command.gcov,
                                            "'; install GCC's gcov, or name it with --gcov"));
  }
  RETURN_IF_ERROR(WriteScratchFile(scratch / "shim.so", CrashShim()));
  return GcovCollector(command, scratch);
}

fs::path GcovCollector::FolderOf(size_t test) const { return scratch_ / absl::StrCat(test); }

std::map<std::string, std::string> GcovCollector::Environment(size_t test,
                                                              absl::Duration time_limit) const {
  return {{"GCOV_PREFIX", FolderOf(test)},
          {"GCOV_PREFIX_STRIP", "0"},
          {"LD_PRELOAD", BeforeVariable(scratch_ / "shim.so", ':', "LD_PRELOAD")},
          // AddressSanitizer would refuse to come second, and would exit without a signal.
          {"ASAN_OPTIONS",
           BeforeVariable("verify_asan_link_order=0:abort_on_error=1", ':', "ASAN_OPTIONS")},
          {"FAULTGRID_TEST_MILLISECONDS", absl::StrCat(absl::ToInt64Milliseconds(time_limit))}};
}

absl::Status GcovCollector::RunGcov(const std::vector<std::string>& files,
                                    const std::vector<Digest>& keys, LineCoverage& coverage) {
  ProgramCall call{.arguments = {command_.gcov, "--json-format", "--stdout"},
                   .output = scratch_ / "gcov.json",
                   .errors = scratch_ / "gcov.errors"};
  call.arguments.insert(call.arguments.end(), files.begin(), files.end());
  ASSIGN_OR_RETURN(const ProgramEnd end, RunProgram(call));
  ASSIGN_OR_RETURN(const std::string text, ReadFile(call.output));
  absl::StatusOr<std::vector<GcovObject>> objects = ReadGcovJson(text, command_.gcov, coverage);
  if (!end.ok() || (objects.ok() && objects->size() != files.size())) {
    return RunnerError(
        absl::StrCat(command_.gcov,
                     " cannot read the counters; build again with GCC 9 or later, and "
                     "name that version's gcov with --gcov"),
        *call.errors);
  }
  RETURN_IF_ERROR(objects.status());
  for (size_t i = 0; i < keys.size(); ++i) lines_[keys[i]] = std::move((*objects)[i].covered);
  return absl::OkStatus();
}

// gcov works out most counts on the premise that a function which is entered is also left, so it
// can miss the very lines of a crash.
absl::Status GcovCollector::AddStack(const fs::path& stack, size_t record, std::string& symptom,
                                     LineCoverage& coverage) const {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(stack));
  std::vector<ProgramCall> calls;
  for (const absl::string_view frame : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(frame, absl::MaxSplits(' ', 1));
    const auto& [address, object] = parts;
    // Their debugging symbols are slow to read, and they have no coverage.
    if (object.starts_with("/lib") || object.starts_with("/usr/lib")) continue;
    if (calls.empty() || calls.back().arguments[2] != object) {
      calls.push_back({.arguments = {"addr2line", "-e", object}, .output = scratch_ / "frames"});
    }
    calls.back().arguments.push_back(address);
  }
  for (const ProgramCall& call : calls) {
    RETURN_IF_ERROR(RunProgram(call).status());
    ASSIGN_OR_RETURN(const std::string frames, ReadFile(call.output));
    for (const absl::string_view frame : absl::StrSplit(frames, '\n')) {
      const size_t colon = frame.rfind(':');
      const std::string file = fs::path(std::string(frame.substr(0, colon))).lexically_normal();
      uint32_t number = 0;
      std::from_chars(frame.begin() + (colon + 1), frame.end(), number);
      const std::optional<uint32_t> line = coverage.FindLine(file, number);
      if (!line) continue;
      coverage.Cover(record, *line);
      absl::StrAppend(&symptom, "\nat ", file, ":", number);
    }
  }
  return absl::OkStatus();
}

absl::Status GcovCollector::Read(size_t test, TestOutcome& outcome, LineCoverage& coverage) {
  const fs::path folder = FolderOf(test);
  if (!Exists(folder)) return absl::OkStatus();
  std::vector<Digest> keys;
  std::vector<Digest> new_keys;
  std::vector<std::string> new_files;
  for (const fs::path& file : std::vector<fs::path>(fs::recursive_directory_iterator(folder), {})) {
    if (file.extension() != ".gcda") continue;
    // The folder mirrors the build tree, where the compiler has left its notes.
    const fs::path notes = ("/" / file.lexically_relative(folder)).replace_extension(".gcno");
    ASSIGN_OR_RETURN(const std::string counters, ReadFile(file));
    keys.push_back(Digest::Of(notes.string() + counters));
    if (lines_.contains(keys.back())) continue;
    if (!Exists(notes)) {
      return absl::NotFoundError(absl::StrCat(
          notes.string(),
          ": the compiler's notes are missing; build again, and leave the build where it is"));
    }
    fs::create_symlink(notes, fs::path(file).replace_extension(".gcno"));
    new_keys.push_back(keys.back());
    new_files.push_back(file);
  }
  if (!new_files.empty()) RETURN_IF_ERROR(RunGcov(new_files, new_keys, coverage));

  const size_t record = coverage.Record(outcome.name, "");
  for (const Digest& key : keys) {
    for (const uint32_t line : lines_[key]) coverage.Cover(record, line);
  }
  if (outcome.verdict == Verdict::kFailed && Exists(folder / "stack")) {
    RETURN_IF_ERROR(AddStack(folder / "stack", record, outcome.symptom, coverage));
  }
  fs::remove_all(folder);
  return coverage.CheckSize(command_.gcov, 1);
}

absl::Status GcovCollector::CheckInstrumented() const {
  if (!lines_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the tests left no coverage; compile and link with `--coverage -O0 -g`, for CMake with "
      "-DCMAKE_C_FLAGS=--coverage -DCMAKE_CXX_FLAGS=--coverage -DCMAKE_BUILD_TYPE=Debug");
}

}  // namespace faultgrid
