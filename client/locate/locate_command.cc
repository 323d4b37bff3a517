#include <malloc.h>

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/locate/commands.h"
#include "client/locate/print.h"
#include "client/locate/upload.h"
#include "engine/localization/methods.h"
#include "engine/localization/symptoms.h"
#include "formats/coverage/fault_lists.h"
#include "formats/text/input.h"
#include "protocol/spectrum_message.h"
#include "sources/coverage/coverage_files.h"
#include "system/files.h"
#include "system/interrupt.h"
#include "system/subprocess.h"

namespace faultgrid {
namespace {

absl::Status CheckUsage(const LocateCommand& command, const LocatorMethod& method) {
  if (command.paths.empty() == command.tests.words.empty()) {
    return absl::InvalidArgumentError(
        "give either the files of a test run, or a command as in `faultgrid locate -- pytest`");
  }
  if (command.triggers && !method.takes_triggers) {
    return absl::InvalidArgumentError(absl::StrCat(
        method.name, " has no use for --triggers; auto, pnn-rbf, rbf and parallel take them"));
  }
  if (!command.paths.empty() && !Exists(command.paths[0]) && FindProgram(command.paths[0])) {
    return absl::NotFoundError(absl::StrCat("there is no file ", Quoted(command.paths[0].string()),
                                            "; to run it as a command, put `--` before it"));
  }
  const std::optional<std::filesystem::path>& root = command.job.output.source_root;
  if (root && !std::filesystem::is_directory(*root)) {
    return absl::NotFoundError(root->string() + ": there is no such folder; correct --source");
  }
  return absl::OkStatus();
}

absl::StatusOr<Recording> Record(const LocateCommand& command, const SourceTree& sources) {
  if (!command.paths.empty()) return ReadCoverageFiles(command.paths);
  CatchInterrupts();
  Say("Running " + absl::StrJoin(command.tests.words, " "));
  ProgressBar bar;
  TestCommand tests = command.tests;
  tests.on_progress = [&bar](size_t done, size_t all) {
    bar.Draw(static_cast<double>(done) / all, absl::StrCat(done, " of ", all, " tests"));
  };
  return CollectCoverage(tests, sources.root());
}

absl::Status CheckRankable(const TestRun& run, const LocateCommand& command,
                           const SourceTree& sources, const std::vector<std::string>& notes) {
  if (run.locations.empty()) {
    for (const std::string& note : notes) Say(note);
    return absl::InvalidArgumentError(
        command.paths.empty()
            ? absl::StrCat("the tests ran no code to rank under ", sources.root().string(),
                           "; name the program's folder with --source, and install a Python "
                           "package with `pip install -e`")
            : "no code is left to rank; see --include-tests and --exclude");
  }
  const bool by_function = command.granularity == Granularity::kFunction;
  const auto is_unknown = [&](const CodeLocation& one) {
    return (by_function ? one.function : one.file).empty();
  };
  if (command.granularity == Granularity::kLine ||
      !std::ranges::all_of(run.locations, is_unknown)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the coverage names no ", by_function ? "functions" : "files", "; rank it with --by line"));
}

// What weakens any ranking of this run.
void AddCaveats(const MergedRun& run, std::vector<std::string>& notes) {
  constexpr size_t kFewFailures = 3;
  std::map<absl::string_view, size_t> counts;
  for (const MergedRun::Failure& failure : run.failures) ++counts[MessageOf(failure.symptom)];
  const size_t tests = run.failures.size() + run.passed;
  for (const auto& [message, count] : counts) {
    if (message.empty() || count < kFewFailures || 2 * count <= tests) continue;
    notes.push_back(absl::StrCat(count, " of ", tests, " tests fail with one message, ",
                                 Quoted(message),
                                 ". If their set-up is broken, mend that first, or "
                                 "leave them out with --ignore-failures and a part of it."));
  }
  if (run.passed == 0) {
    notes.emplace_back(
        "No test passes, so nothing clears the code that the failures run. The ranking is weak.");
  }
  if (tests > 1 && run.paths.size() == 1 && !run.paths[0].blocks.IsEmpty()) {
    notes.emplace_back("All tests run the same code, so coverage cannot tell its lines apart.");
  }
}

absl::Status AddTriggers(const std::filesystem::path& path, const MergedRun& run,
                         v1::LocateSpec& spec) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  ASSIGN_OR_RETURN(const std::vector<FaultList> lists, ReadTriggers(bytes, path.string(), run));
  BitSet unnamed = BitSet::Full(run.failures.size());
  for (const FaultList& list : lists) {
    for (const uint32_t failure : list.items) unnamed.Remove(failure);
    v1::KnownFault& fault = *spec.add_triggers();
    fault.set_name(list.fault);
    fault.mutable_failures()->Add(list.items.begin(), list.items.end());
  }
  std::vector<std::string> names;
  unnamed.ForEach([&](uint32_t failure) { names.push_back(run.failures[failure].name); });
  if (!names.empty()) spec.add_notes("The triggers give no fault for " + QuotedList(names) + ".");
  return absl::OkStatus();
}

}  // namespace

void Define(Options options, LocateCommand& command) {
  options.Arguments("PATH", command.paths, "Coverage and JUnit XML of one run, or their folders");
  options.AfterDashes(command.tests.words);
  options.Text("--method", "NAME", command.method,
               "auto, pnn-rbf, rbf, parallel, flitsr, flitsr-multi, ochiai, tarantula, dstar, op2 "
               "or barinel (auto)");
  options.Text("--triggers", "FILE", command.triggers,
               "Each fault's failing tests, in the columns fault and test");
  options.Choice("--by", command.granularity,
                 {{"line", Granularity::kLine},
                  {"function", Granularity::kFunction},
                  {"file", Granularity::kFile}},
                 "What to rank (line)");
  AddTop(options, command.job.output, "Places to show; 0 for all (10, or all for programs)");
  options.Path("--source", command.job.output.source_root,
               "The folder of the sources (the git work tree, or this folder)");
  options.Flag("--include-tests", command.filter.include_tests, "Rank the tests' own code too");
  options.Repeated("--exclude", "PATTERN", command.filter.exclude,
                   "Leave out these files or folders, such as vendor or '*.pb.cc'");
  options.Repeated("--ignore-failures", "TEXT", command.filter.ignore_failures,
                   "Leave out the failures with this in their name or symptom");
  options.Duration("--timeout", command.tests.time_limit, "The time limit for each test");
  options.Text("--gcov", "PROGRAM", command.tests.gcov,
               "The gcov of your compiler's version (gcov)");
  AddJobOptions(options, command.job, Sarif::kYes);
  options.Footer(
      "In place of PATH, `-- COMMAND` runs the tests and collects their coverage.\n\n"
      "Examples:\n"
      "  faultgrid locate -- pytest tests\n"
      "  faultgrid locate -- ctest --test-dir build      (built with --coverage)\n"
      "  faultgrid locate -- build/unit_tests            (GoogleTest, likewise)\n"
      "  faultgrid locate .coverage junit.xml --format sarif");
}

absl::Status Run(const LocateCommand& command) {
  ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(command.method));
  RETURN_IF_ERROR(CheckUsage(command, *method));
  SourceTree sources(command.job.output.source_root);
  ASSIGN_OR_RETURN(Recording recording, Record(command, sources));
  ASSIGN_OR_RETURN(TestRun tests, AssembleRun(recording, command.filter, sources));
  const bool any_failed = std::ranges::any_of(tests.tests, &RecordedTest::failed);
  if (any_failed) RETURN_IF_ERROR(CheckRankable(tests, command, sources, recording.notes));
  MergedRun run = Merge(std::move(tests));
  if (any_failed) AddCaveats(run, recording.notes);

  v1::JobSpec job;
  v1::LocateSpec& spec = *job.mutable_locate();
  spec.set_method(method->name);
  spec.set_granularity(ToMessage(command.granularity));
  for (const std::string& note : recording.notes) spec.add_notes(ValidUtf8(note));
  if (command.triggers) RETURN_IF_ERROR(AddTriggers(*command.triggers, run, spec));
  Blobs blobs;
  *spec.mutable_run() = PackRun(std::move(run), method->is_network, blobs);
  if (!any_failed) return PrintRanking(spec, {}, command.job.output);
  // The passing tests' rows are free by now, and the worker should get their memory.
  malloc_trim(0);
  return RunJob(job, blobs, command.job);
}

}  // namespace faultgrid
