#include "client/recommend/commands.h"

#include <utility>

#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/grid/command.h"
#include "client/grid/notes.h"
#include "client/recommend/meta_bases.h"
#include "engine/recommendation/meta_learners.h"

namespace faultgrid {
namespace {

Option AddMetaBase(Options options, std::optional<std::string>& meta_base) {
  return options.Text("--metabase", "NAME|FILE", meta_base, "The known tables (builtin)");
}

absl::StatusOr<v1::MetaBase> LoadFor(const JobOptions& job, const std::string& reference) {
  Client client(ClientFor(job));
  return LoadMetaBase(client, reference);
}

}  // namespace

void Define(Options options, RecommendCommand& command) {
  options.Text("TABLE", "", command.path, "A CSV, TSV or ARFF table with labels").Required();
  AddMetaBase(options, command.meta_base);
  options.List("--method", "LIST", command.methods, "Any of auto, knn, art, rf and ens8 (all)");
  AddSeed(options, command.seed, "Seeds the meta-learners and the race (1)");
  AddTableOptions(options, command.table);
  AddJobOptions(options, command.job);
  options.Footer(
      "Examples:\n"
      "  faultgrid recommend metrics.csv\n"
      "  faultgrid recommend metrics.csv --metabase ours --method auto --format tsv");
}

void Define(Options options, RecommendStudyCommand& command) {
  options.Arguments("PATH", command.paths, "Tables, or folders of them; without any, a meta-base");
  AddMetaBase(options, command.meta_base).Excludes("PATH");
  AddGridOptions(options, command.grid);
  AddTableOptions(options, command.tables);
  AddStudyOptions(options, command.job);
  options.Footer(
      "Examples:\n"
      "  faultgrid study recommend            the meta-learners, on the built-in meta-base\n"
      "  faultgrid study recommend defects/   auto too, which needs the tables");
}

absl::Status RunRecommend(const TableSource& source, const RecommendCommand& command) {
  v1::JobSpec job;
  v1::RecommendSpec& spec = *job.mutable_recommend();
  for (const std::string& name : command.methods) {
    RETURN_IF_ERROR(FindMetaLearner(name).status());
    spec.add_methods(name);
  }
  spec.set_seed(command.seed);
  ASSIGN_OR_RETURN(PackedTable table, Pack(source));
  SayNotes(table.info);
  *spec.mutable_table() = std::move(table.info);
  if (command.meta_base) {
    ASSIGN_OR_RETURN(*spec.mutable_meta_base(), LoadFor(command.job, *command.meta_base));
  }
  return RunJob(job, {{table.hash, std::move(table.blob)}}, command.job);
}

absl::Status Run(const RecommendCommand& command) {
  ASSIGN_OR_RETURN(const TableFile file, FindOneTable(command.path, command.table));
  return RunRecommend(SourceOf(file), command);
}

absl::Status Run(const RecommendStudyCommand& command) {
  v1::JobSpec job;
  v1::RecommendStudySpec& spec = *job.mutable_recommend_study();
  spec.set_seed(command.grid.seed);
  if (command.meta_base) {
    ASSIGN_OR_RETURN(*spec.mutable_meta_base(), LoadFor(command.job, *command.meta_base));
  }
  if (command.paths.empty()) {
    if (command.grid.learners != GridOptions().learners ||
        command.grid.folds != GridOptions().folds) {
      return absl::InvalidArgumentError("--learners and --folds need tables to run on; name some");
    }
    return RunJob(job, {}, command.job);
  }
  ASSIGN_OR_RETURN(const auto tables, FindTables(command.paths, command.tables));
  ASSIGN_OR_RETURN(const GridRequest request, MakeGridRequest(tables, command.grid));
  *spec.mutable_grid() = request.spec.grid();
  RETURN_IF_ERROR(TellOfTables(spec.grid().tables(), spec.grid().unreadable_tables(), command.job));
  return RunJob(job, request.blobs, command.job);
}

}  // namespace faultgrid
