#include <malloc.h>
#include <sys/prctl.h>

#include <cstdlib>
#include <exception>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/grid/command.h"
#include "client/locate/commands.h"
#include "client/predict/commands.h"
#include "client/recommend/commands.h"
#include "client/selection/commands.h"
#include "program/servers.h"

namespace faultgrid {
namespace {

constexpr char kAbout[] =
    "Finds out where a project's next bugs will be, and which tests to run for one.";

void DefineCommands(Options program) {
  program.AddCommand<DemoCommand>("demo", "Show what faultgrid does, on built-in examples");
  program.AddCommand<GridCommand>("grid", "Cross-validate learners on tables of metrics");
  program.AddCommand<RecommendCommand>("recommend", "Name the learner that suits a table");
  program.AddCommand<PredictCommand>("predict", "Rank modules by their risk of a defect");
  program.AddCommand<LocateCommand>("locate", "Find the faults behind failing tests");
  program.AddCommand<MetaBaseCommand>("metabase", "List, extend or copy what `recommend` knows");
  DefineSelectionCommands(program);

  Options study = program.AddGroup("study", "Evaluate methods against baselines on a benchmark");
  study.AddCommand<RecommendStudyCommand>("recommend", "The meta-learners and their baselines");
  study.AddCommand<PredictStudyCommand>("predict", "auto, the learners and the size baselines");
  study.AddCommand<SelectionStudyCommand>("tests", "auto, bpr and the baselines of test selection");
  study.AddCommand<LocateStudyCommand>("locate", "The methods of fault localization");

  program.AddGroup("data", "Get benchmark data")
      .AddCommand<FetchDataCommand>("fetch", "Download the 115 public defect tables");
  program.AddCommand<JobsCommand>("jobs", "List, follow, cancel or delete jobs");
  program.AddCommand<StatusCommand>("status", "Describe the coordinator and its workers");
  program.AddCommand<ServeCommand>("serve", "Run a coordinator that other machines can join");
  program.AddCommand<WorkerCommand>("worker", "Work for a coordinator");
  program.AddCommand<StopCommand>("stop", "Stop the coordinator; its jobs go on at its next start");
}

void SetUpProcess() {
  // A process that was started through /proc/self/exe would be listed as "exe".
  prctl(PR_SET_NAME, "faultgrid");
  // Each arena reserves 64 MiB of address space, which counts against `ulimit -v`.
  mallopt(M_ARENA_MAX, 2);
  // Debian's Abseil would otherwise keep a graph of all locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // gRPC would print its own version of errors that the commands explain.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
}

absl::Status ParseAndRun(int argc, const char* const* argv) try {
  RETURN_IF_ERROR(Options::ParseAndRun(argc, argv, kAbout, DefineCommands));
  if (!std::cout.flush()) return absl::DataLossError("cannot write to standard output");
  return absl::OkStatus();
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("out of memory");
} catch (const std::exception& error) {
  return absl::InternalError(error.what());
}

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return 0;
  if (absl::IsInvalidArgument(status) || absl::IsNotFound(status)) return 2;
  return absl::IsCancelled(status) ? 130 : 1;
}

}  // namespace
}  // namespace faultgrid

int main(int argc, char** argv) {
  faultgrid::SetUpProcess();
  const absl::Status status = faultgrid::ParseAndRun(argc, argv);
  if (!status.ok()) faultgrid::Say(absl::StrCat("faultgrid: ", status.message()));
  return faultgrid::ExitStatus(status);
}
