#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/grid/command.h"
#include "client/locate/commands.h"
#include "client/predict/commands.h"
#include "client/recommend/commands.h"
#include "client/selection/commands.h"
#include "examples/synthetic_tables.h"
#include "system/files.h"

namespace faultgrid {
namespace {

void Announce(const std::string& question, const std::string& command) {
  Say("");
  Say(absl::StrCat("== ", question, "  (faultgrid ", command, ")"));
}

absl::Status ShowDefectPrediction(const DemoCommand& command) {
  const JobOptions& job = command.job;
  const std::vector<SyntheticTable> examples = MakeSyntheticTables();
  std::vector<TableSource> tables;
  for (const SyntheticTable& example : examples) {
    const std::string file = example.name + ".csv";
    tables.push_back({example.name, example.name, file,
                      [&example, file] { return ReadDefectTable(example.csv, file, {}); }});
    if (!command.save_folder) continue;
    RETURN_IF_ERROR(
        WriteFile(*command.save_folder / file, [&](std::ostream& out) { out << example.csv; }));
  }
  Say(absl::StrCat("These ", examples.size(),
                   " tables are synthetic: their scores say nothing about real projects."));
  Announce("Which learners do well on them?", "grid FOLDER");
  RETURN_IF_ERROR(RunGrid(tables, {}, job));

  const TableSource& project = tables[tables.size() / 2 - 1];
  Announce("Which learner suits one project?", "recommend " + project.file);
  RETURN_IF_ERROR(RunRecommend(project, {.job = job}));

  Announce("Where will its next bugs be?", "predict " + project.file + " --top 5");
  PredictCommand predict{.job = job};
  predict.job.output.top = 5;
  return RunPredict(project, predict);
}

}  // namespace

void Define(Options options, DemoCommand& command) {
  options.Path("--save", command.save_folder, "Also write the examples to this folder");
  AddJobOptions(options, command.job);
}

absl::Status Run(const DemoCommand& command) {
  if (command.save_folder) RETURN_IF_ERROR(MakeFolder(*command.save_folder));
  RETURN_IF_ERROR(ShowDefectPrediction(command));
  Announce("Which tests should be run for a bug?",
           "tests import FOLDER; tests suggest --text TEXT");
  RETURN_IF_ERROR(ShowTestSelection(command.job, command.save_folder));
  Announce("Which faults are behind these failing tests?", "locate -- ctest");
  RETURN_IF_ERROR(ShowLocate(command.job));
  Say("");
  Say("Next: the same commands on your own data, or `faultgrid data fetch` for 115 real tables.");
  return absl::OkStatus();
}

}  // namespace faultgrid
