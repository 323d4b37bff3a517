#include <utility>

#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/cli/saving.h"
#include "client/grid/command.h"
#include "client/grid/notes.h"
#include "client/predict/commands.h"
#include "client/predict/model_file.h"
#include "client/predict/request.h"
#include "engine/learners/catalog.h"
#include "system/files.h"

namespace faultgrid {
namespace {

absl::Status AddTarget(const std::filesystem::path& path, const Trainer& trainer,
                       const TableOptions& options, v1::PredictSpec& spec, Blobs& blobs) {
  ASSIGN_OR_RETURN(const TableFile file, FindOneTable(path, options));
  const absl::StatusOr<std::string> bytes = ReadFile(file.path);
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  const KeyColumns keys = {file.options.label, file.options.positive, file.options.module};
  ASSIGN_OR_RETURN(*spec.mutable_target(), PackTarget(*bytes, file, trainer, keys, blobs));
  SayNotes(spec.target().info());
  return absl::OkStatus();
}

absl::Status ApplySavedModel(const PredictCommand& command) {
  if (command.path.has_value() == command.on.has_value()) {
    return absl::InvalidArgumentError(
        "a saved model ranks one table, as in `faultgrid predict --model FILE --on NEW`");
  }
  ASSIGN_OR_RETURN(ModelFile file, ReadModelFile(*command.model));
  v1::JobSpec job;
  v1::PredictSpec& spec = *job.mutable_predict();
  spec.set_per_line(command.per_line);
  *spec.mutable_saved() = file.saved.card();
  const Digest hash = Digest::Of(file.saved.model());
  spec.mutable_saved()->set_model(hash.bytes());
  Blobs blobs;
  blobs[hash] = std::move(*file.saved.mutable_model());
  RETURN_IF_ERROR(AddTarget(command.on ? *command.on : *command.path,
                            {spec.saved().training(), std::move(file.columns)}, command.table, spec,
                            blobs));
  return RunJob(job, blobs, command.job);
}

}  // namespace

Option AddSize(Options options, std::optional<std::string>& size) {
  return options.Text("--size", "COLUMN", size, "The metric that counts lines (loc or the like)");
}

void Define(Options options, PredictCommand& command) {
  options.Text("TABLE", "", command.path, "A CSV, TSV or ARFF table with labels, to learn from");
  options.Text("--on", "NEW", command.on, "The table to rank (TABLE, by out-of-fold risk)");
  options.Text("--model", "FILE", command.model, "Apply a saved model instead of learning");
  options.Text("--method", "NAME", command.method, "auto, or a learner such as rf:trees=500 (auto)")
      .Excludes("--model");
  options.Flag("--per-line", command.per_line, "Order by risk per line, for a budget of lines");
  AddTop(options, command.job.output, "Modules to show; 0 for all (20, or all for programs)");
  AddSize(options, command.size).Excludes("--model");
  AddFolds(options, command.grid).Excludes("--model");
  AddSeed(options, command.grid.seed, "Seeds the folds and the model (1)");
  AddTableOptions(options, command.table);
  AddJobOptions(options, command.job, Sarif::kYes);
  options.Text("--save", "FILE", command.job.output.save, "Also save the model")
      .Excludes("--model")
      .Excludes("--detach");
  options.Footer(
      "Examples:\n"
      "  faultgrid predict 1.6.csv --on 1.7.csv\n"
      "  faultgrid predict 1.6.csv --save risk.model\n"
      "  faultgrid predict --model risk.model --on 1.7.csv --format sarif");
}

absl::Status RunPredict(const TableSource& table, const PredictCommand& command) {
  ASSIGN_OR_RETURN(const LearnerChoice method, ParseLearner(command.method));
  ASSIGN_OR_RETURN(const v1::Folds folds, ParseFolds(command.grid));
  const std::optional<std::string>& save = command.job.output.save;
  if (save) RETURN_IF_ERROR(CheckSaveTarget(*save));

  Blobs blobs;
  ASSIGN_OR_RETURN(const Trainer trainer, PackTrainer(table, command.size, blobs));
  SayNotes(trainer.training.table().info());
  v1::JobSpec job;
  v1::PredictSpec& spec = *job.mutable_predict();
  *spec.mutable_training() = trainer.training;
  spec.mutable_training()->set_method(method.Name());
  *spec.mutable_training()->mutable_folds() = folds;
  spec.set_keep_model(save.has_value());
  spec.set_per_line(command.per_line);
  if (command.on) RETURN_IF_ERROR(AddTarget(*command.on, trainer, command.table, spec, blobs));
  return RunJob(job, blobs, command.job);
}

absl::Status Run(const PredictCommand& command) {
  if (command.model) return ApplySavedModel(command);
  if (!command.path) {
    return absl::InvalidArgumentError(
        "name a TABLE to learn from, or a saved --model; see `faultgrid predict --help`");
  }
  ASSIGN_OR_RETURN(const TableFile file, FindOneTable(*command.path, command.table));
  return RunPredict(SourceOf(file), command);
}

}  // namespace faultgrid
