#include "client/predict/request.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/blobs.h"
#include "engine/data/dataset.h"
#include "engine/prediction/size.h"
#include "formats/table/column_names.h"
#include "formats/table/table_to_score.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

absl::StatusOr<std::optional<size_t>> SizeColumn(const DefectTable& table, const std::string& file,
                                                 const std::optional<std::string>& name) {
  if (!name) return FindSizeColumn(table.predictors);
  std::vector<std::string> numeric;
  for (const Column& column : table.predictors) {
    if (column.nominal()) continue;
    if (NameKey(column.name) == NameKey(*name)) return &column - table.predictors.data();
    numeric.push_back(column.name);
  }
  return absl::InvalidArgumentError(absl::StrCat(file, ": there is no numeric metric ",
                                                 Quoted(*name), "; give --size one of ",
                                                 QuotedList(numeric)));
}

absl::StatusOr<v1::ModuleTable> PackModules(DefectTable table, const TableSource& source,
                                            std::optional<size_t> size_column, Blobs& blobs) {
  v1::ModuleTable packed;
  packed.set_file(ValidUtf8(source.file));
  v1::ModuleNames names;
  for (std::string& name : table.modules) names.add_names(std::move(name));
  if (!table.row_numbers.empty() && table.row_numbers.back() != table.labels.size()) {
    names.mutable_row_numbers()->Add(table.row_numbers.begin(), table.row_numbers.end());
  }
  packed.set_names(AddBlob(names.SerializeAsString(), blobs));
  if (!table.defects.empty()) {
    v1::Outcomes outcomes;
    outcomes.mutable_defects()->Add(table.defects.begin(), table.defects.end());
    if (size_column) {
      const std::vector<double>& sizes = table.predictors[*size_column].values;
      outcomes.mutable_sizes()->Add(sizes.begin(), sizes.end());
    }
    packed.set_outcomes(AddBlob(outcomes.SerializeAsString(), blobs));
  }
  ASSIGN_OR_RETURN(PackedTable metrics, Pack(std::move(table), source));
  *packed.mutable_info() = std::move(metrics.info);
  blobs.emplace(metrics.hash, std::move(metrics.blob));
  return packed;
}

}  // namespace

absl::StatusOr<Trainer> PackTrainer(const TableSource& source,
                                    const std::optional<std::string>& size, Blobs& blobs) {
  ASSIGN_OR_RETURN(DefectTable table, source.read());
  ASSIGN_OR_RETURN(const std::optional<size_t> size_column, SizeColumn(table, source.file, size));
  Trainer trainer;
  for (const Column& column : table.predictors) trainer.columns.push_back(column.OfRows({}));
  v1::Training& training = trainer.training;
  if (size_column) {
    training.set_size_column(*size_column);
    training.set_size_name(table.predictors[*size_column].name);
  }
  training.set_label_column(ValidUtf8(table.keys.label));
  training.set_positive_label(ValidUtf8(table.keys.positive));
  training.set_module_column(ValidUtf8(table.keys.module));
  ASSIGN_OR_RETURN(*training.mutable_table(),
                   PackModules(std::move(table), source, size_column, blobs));
  return trainer;
}

absl::StatusOr<v1::ModuleTable> PackTarget(absl::string_view bytes, const TableFile& file,
                                           const Trainer& trainer, const KeyColumns& keys,
                                           Blobs& blobs) {
  const v1::Training& training = trainer.training;
  const KeyColumns wanted = {
      .label = keys.label.empty() ? training.label_column() : keys.label,
      .positive = keys.positive.empty() ? training.positive_label() : keys.positive,
      .module = keys.module.empty() ? training.module_column() : keys.module};
  ASSIGN_OR_RETURN(TableToScore read,
                   ReadTableToScore(bytes, file.path.string(), trainer.columns, wanted));
  const size_t rows = read.rows();
  std::optional<size_t> size_column;
  if (training.has_size_column() && training.size_column() < trainer.columns.size()) {
    size_column = training.size_column();
  }
  return PackModules({.predictors = std::move(read.predictors),
                      .labels = std::vector<int>(rows, kClean),
                      .defects = std::move(read.defects),
                      .modules = std::move(read.modules),
                      .notes = std::move(read.notes)},
                     SourceOf(file), size_column, blobs);
}

}  // namespace faultgrid
