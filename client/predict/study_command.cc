#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/grid/command.h"
#include "client/predict/commands.h"
#include "client/predict/request.h"
#include "engine/learners/catalog.h"
#include "formats/table/pairs.h"
#include "formats/text/input.h"
#include "system/files.h"

namespace faultgrid {
namespace {

// Builds the spec. A table or a pair that cannot be read is listed in it as unreadable.
class StudyRequest {
 public:
  explicit StudyRequest(v1::PredictStudySpec& spec) : spec_(spec) {}

  const Blobs& blobs() const { return blobs_; }

  void AddTable(const TableFile& file, const std::optional<std::string>& size) {
    absl::StatusOr<Trainer> trainer = PackTrainer(SourceOf(file), size, blobs_);
    if (!trainer.ok()) return Skip(trainer.status());
    *spec_.add_tables() = trainer->training;
    tables_.push_back({file, *std::move(trainer)});
  }

  absl::Status AddPairs(const std::filesystem::path& path) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
    ASSIGN_OR_RETURN(const std::vector<TablePair> pairs, ReadPairs(bytes, path.string()));
    for (const TablePair& pair : pairs) {
      if (const absl::Status added = AddPair(pair, path.string()); !added.ok()) Skip(added);
    }
    return absl::OkStatus();
  }

 private:
  struct Table {
    TableFile file;
    Trainer trainer;
  };

  absl::Status AddPair(const TablePair& names, const std::string& file) {
    const auto find = [&](const std::string& name) -> absl::StatusOr<size_t> {
      const auto found = std::ranges::find_if(tables_, [&](const Table& table) {
        return table.file.name == name || table.file.path.filename() == name;
      });
      if (found != tables_.end()) return found - tables_.begin();
      return InputError(file, names.line, "the study has no table " + Quoted(name),
                        "add it to the study, or remove the pair");
    };
    ASSIGN_OR_RETURN(const size_t earlier, find(names.train));
    ASSIGN_OR_RETURN(const size_t later, find(names.score));
    const v1::Training& own = tables_[later].trainer.training;
    const KeyColumns keys = {own.label_column(), own.positive_label(), own.module_column()};
    ASSIGN_OR_RETURN(const std::string bytes, ReadFile(tables_[later].file.path));
    ASSIGN_OR_RETURN(v1::ModuleTable target, PackTarget(bytes, tables_[later].file,
                                                        tables_[earlier].trainer, keys, blobs_));
    v1::ReleasePair& pair = *spec_.add_pairs();
    pair.set_earlier(earlier);
    *pair.mutable_later() = std::move(target);
    return absl::OkStatus();
  }

  void Skip(const absl::Status& status) {
    spec_.add_unreadable_tables(Printable(status.message()));
  }

  v1::PredictStudySpec& spec_;
  std::vector<Table> tables_;
  Blobs blobs_;
};

// The list of pairs that the user named, or else that in the only folder.
std::optional<std::filesystem::path> PairsFile(const PredictStudyCommand& command) {
  if (command.pairs) return command.pairs;
  std::filesystem::path usual = command.paths.front() / kPairsFileName;
  if (command.paths.size() == 1 && Exists(usual)) return usual;
  Say(absl::StrCat("Without --pairs or a ", kPairsFileName, ", next releases are not studied."));
  return std::nullopt;
}

}  // namespace

void Define(Options options, PredictStudyCommand& command) {
  options.Arguments("PATH", command.paths, "CSV, TSV or ARFF tables, or folders of them")
      .Required();
  options.Text("--pairs", "FILE", command.pairs,
               "Releases in the columns train and score (next-release.tsv in the folder)");
  AddGridOptions(options, command.grid);
  AddSize(options, command.size);
  AddTableOptions(options, command.tables);
  AddStudyOptions(options, command.job);
  options.Footer("Example:\n  faultgrid study predict defects/ --learners rf,nb");
}

absl::Status Run(const PredictStudyCommand& command) {
  v1::JobSpec job;
  v1::PredictStudySpec& spec = *job.mutable_predict_study();
  ASSIGN_OR_RETURN(const auto learners, ParseLearners(command.grid.learners));
  for (const LearnerChoice& learner : learners) spec.add_learners(learner.Name());
  ASSIGN_OR_RETURN(*spec.mutable_folds(), ParseFolds(command.grid));

  StudyRequest request(spec);
  ASSIGN_OR_RETURN(const auto files, FindTableFiles(command.paths, command.tables));
  for (const TableFile& file : files) request.AddTable(file, command.size);
  if (const auto pairs = PairsFile(command)) RETURN_IF_ERROR(request.AddPairs(*pairs));
  google::protobuf::RepeatedPtrField<v1::TableInfo> tables;
  for (const v1::Training& training : spec.tables()) *tables.Add() = training.table().info();
  RETURN_IF_ERROR(TellOfTables(tables, spec.unreadable_tables(), command.job));
  return RunJob(job, request.blobs(), command.job);
}

}  // namespace faultgrid
