#include "client/grid/command.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/grid/notes.h"
#include "client/recommend/meta_bases.h"
#include "engine/learners/catalog.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

std::string LearnerHelp() {
  std::string help = "Learners, and their parameters with defaults:\n";
  for (const LearnerKind& kind : AllLearnerKinds()) {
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

Option AddFolds(Options options, GridOptions& grid) {
  return options.Text("--folds", "RULE:N", grid.folds,
                      "grouped or dealt, a count, or both (grouped:10)");
}

void AddGridOptions(Options options, GridOptions& grid) {
  options.Text("--learners", "LIST", grid.learners, "Such as rf:trees=500,nb (all)");
  AddFolds(options, grid);
  AddSeed(options, grid.seed, "Seeds the folds and the learners (1)");
}

Option AddExport(Options options, AnswerOutput& output) {
  return options.Path(
      "--export", output.export_folder,
      "Also write the meta-base, folds, out-of-fold risks, seeds and versions to this folder");
}

void AddExtend(Options options, AnswerOutput& output) {
  options.Text("--extend", "NAME|FILE", output.extend, "Save it added to this one, such as builtin")
      .Needs("--save");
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
  options
      .Text("--save", "NAME|FILE", command.job.output.save,
            "Also save the meta-base, for `recommend`")
      .Excludes("--detach")
      .Excludes("--no-meta-features");
  AddExtend(options, command.job.output);
  options.Footer(LearnerHelp() +
                 "\nExamples:\n"
                 "  faultgrid grid metrics.csv\n"
                 "  faultgrid grid defects/ --learners rf:trees=500,nb --repeats 5 --format tsv\n"
                 "  faultgrid grid defects/ --export results/");
}

absl::Status TellOfTables(const google::protobuf::RepeatedPtrField<v1::TableInfo>& tables,
                          const google::protobuf::RepeatedPtrField<std::string>& errors,
                          const JobOptions& job) {
  if (tables.empty() && errors.size() == 1) return absl::InvalidArgumentError(errors[0]);
  // Otherwise they come with the answer.
  if (tables.empty() || job.detach) {
    for (const std::string& error : errors) Say(error);
  }
  if (tables.empty()) return absl::InvalidArgumentError("no table could be read");

  TableNotes notes;
  for (const v1::TableInfo& table : tables) {
    for (const std::string& note : table.notes()) notes.Add(table.name(), note);
  }
  for (const std::string& line : notes.Lines()) Say(line);
  return absl::OkStatus();
}

absl::Status RunGrid(const std::vector<TableSource>& tables, const GridOptions& grid,
                     const JobOptions& job) {
  if (job.output.save) RETURN_IF_ERROR(CheckMetaBaseTarget(*job.output.save));
  ASSIGN_OR_RETURN(const GridRequest request, MakeGridRequest(tables, grid));
  const v1::GridSpec& spec = request.spec.grid();
  RETURN_IF_ERROR(TellOfTables(spec.tables(), spec.unreadable_tables(), job));
  return RunJob(request.spec, request.blobs, job);
}

absl::Status Run(const GridCommand& command) {
  ASSIGN_OR_RETURN(const auto tables, FindTables(command.paths, command.tables));
  return RunGrid(tables, command.grid, command.job);
}

}  // namespace faultgrid
