#include "client/grid/command.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/grid/notes.h"
#include "engine/learners/catalog.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

std::string LearnerHelp() {
  std::string help = "Learners, and their parameters with defaults:\n";
  for (const LearnerKind& kind : LearnerKinds()) {
    absl::StrAppendFormat(&help, "  %-5s%s\n", kind.name, kind.title);
    for (const Parameter& parameter : kind.parameters) {
      absl::StrAppendFormat(&help, "         %-18s%s\n",
                            absl::StrCat(parameter.name, "=", parameter.default_value),
                            parameter.meaning);
    }
  }
  return help;
}

}  // namespace

void AddGridOptions(Options options, GridOptions& grid) {
  options.Text("--learners", "LIST", grid.learners, "Such as rf:trees=500,nb (all)");
  options.Text("--folds", "RULE:N", grid.folds, "grouped or dealt, a count, or both (grouped:10)");
  AddSeed(options, grid.seed, "Seeds the folds and the learners (1)");
}

Option AddExport(Options options, AnswerOutput& output) {
  return options.Path(
      "--export", output.export_folder,
      "Also write the meta-base, folds, out-of-fold risks, seeds and versions to this folder");
}

void Define(Options options, GridCommand& command) {
  options.Arguments("PATH", command.paths, "CSV, TSV or ARFF tables, or folders of them")
      .Required();
  GridOptions& grid = command.grid;
  AddGridOptions(options, grid);
  options.Number("--repeats", grid.repeats, 1, kMaxRepeats, "Cross-validations to average (1)");
  options.Flag("--no-meta-features", grid.skip_meta_features, "Compute the scores only");
  AddTableOptions(options, command.tables);
  AddJobOptions(options, command.job);
  AddExport(options, command.job.output).Excludes("--detach");
  options.Footer(LearnerHelp() +
                 "\nExamples:\n"
                 "  faultgrid grid metrics.csv\n"
                 "  faultgrid grid defects/ --learners rf:trees=500,nb --repeats 5 --format tsv\n"
                 "  faultgrid grid defects/ --export results/");
}

absl::Status RunGrid(const std::vector<TableSource>& tables, const GridOptions& grid,
                     const JobOptions& job) {
  ASSIGN_OR_RETURN(const GridRequest request, MakeGridRequest(tables, grid));
  const v1::GridSpec& spec = request.spec.grid();
  if (tables.size() == 1 && spec.tables().empty()) {
    return absl::InvalidArgumentError(spec.unreadable_tables(0));
  }
  // Otherwise they come with the answer.
  if (spec.tables().empty() || job.detach) {
    for (const std::string& error : spec.unreadable_tables()) Say(error);
  }
  if (spec.tables().empty()) return absl::InvalidArgumentError("no table could be read");

  TableNotes notes;
  for (const v1::TableInfo& table : spec.tables()) {
    for (const std::string& note : table.notes()) notes.Add(table.name(), note);
  }
  for (const std::string& line : notes.Lines()) Say(line);
  return RunJob(request.spec, request.blobs, job);
}

absl::Status Run(const GridCommand& command) {
  ASSIGN_OR_RETURN(const auto tables, FindTables(command.paths, command.tables));
  return RunGrid(tables, command.grid, command.job);
}

}  // namespace faultgrid
