#include "formats/table/table_to_score.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/column_names.h"
#include "formats/table/column_roles.h"
#include "formats/table/column_values.h"
#include "formats/table/labels.h"
#include "formats/table/table_file.h"
#include "formats/text/input.h"
#include "formats/text/unique_names.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

// Per trained column, its place in `raw`. Columns that share a name are matched in their order.
absl::StatusOr<std::vector<size_t>> FindPredictors(const RawTable& raw,
                                                   std::span<const Column> trained) {
  std::vector<std::optional<size_t>> places(trained.size());
  std::vector<bool> taken(raw.columns.size());
  const auto match = [&](auto key_of) {
    UniqueNames theirs;
    absl::flat_hash_map<std::string, size_t> free;
    for (size_t i = 0; i < raw.columns.size(); ++i) {
      const std::string key = theirs.Claim(key_of(raw.columns[i].name));
      if (!taken[i]) free[key] = i;
    }
    for (size_t j = 0; j < trained.size(); ++j) {
      if (places[j]) continue;
      if (auto found = free.extract(key_of(trained[j].name))) {
        places[j] = found.mapped();
        taken[found.mapped()] = true;
      }
    }
  };
  match([](const std::string& name) { return name; });
  match(NameKey);

  std::vector<size_t> found;
  std::vector<std::string> lacking;
  for (size_t j = 0; j < trained.size(); ++j) {
    if (const std::optional<size_t> place = places[j]) {
      found.push_back(*place);
    } else {
      lacking.push_back(trained[j].name);
    }
  }
  if (lacking.empty()) return found;
  const absl::string_view them = lacking.size() == 1 ? "it" : "them";
  return raw.HeaderError(
      absl::StrCat("the table lacks ", Counted(lacking.size(), "column"),
                   " that the model was trained on: ", QuotedList(lacking)),
      absl::StrCat("add ", them, ", or train without ", them, " by using --ignore"));
}

// The place of `cell` among `categories`, by its exact spelling or else by its meaning.
double CategoryOf(absl::string_view cell, const std::vector<std::string>& categories) {
  const std::string text = ValidUtf8(cell);
  const auto exact = std::ranges::find(categories, text);
  if (exact != categories.end()) return static_cast<double>(exact - categories.begin());
  const auto is_alike = [&](const std::string& category) { return MeanTheSame(text, category); };
  if (std::ranges::count_if(categories, is_alike) != 1) return kMissing;
  return static_cast<double>(std::ranges::find_if(categories, is_alike) - categories.begin());
}

Column ReadCategories(const RawColumn& raw, const Column& trained,
                      std::vector<std::string>& notes) {
  Column column{.name = trained.name, .categories = trained.categories};
  absl::flat_hash_map<absl::string_view, double> known = {{"", kMissing}};
  std::set<std::string> unseen;
  for (size_t row = 0; row < raw.cells.size(); ++row) {
    const auto [entry, is_new] = known.try_emplace(raw.cells[row]);
    if (is_new) {
      entry->second = CategoryOf(raw.cells[row], trained.categories);
      if (IsMissing(entry->second) && !raw.IsMissing(row)) unseen.emplace(raw.cells[row]);
    }
    column.values.push_back(entry->second);
  }
  if (!unseen.empty()) {
    notes.push_back(absl::StrCat("Read ", QuotedList({unseen.begin(), unseen.end()}), " in column ",
                                 Quoted(raw.name), " as missing: training had no such category."));
  }
  return column;
}

// Each column takes the kind that it had in training, whatever this file's cells suggest.
absl::Status ReadPredictors(RawTable& raw, std::span<const size_t> places,
                            std::span<const Column> trained, TableToScore& table) {
  std::vector<size_t> numeric;
  for (size_t j = 0; j < trained.size(); ++j) {
    if (trained[j].nominal()) continue;
    raw.columns[places[j]].type = DeclaredType::kNumeric;
    numeric.push_back(places[j]);
  }
  ASSIGN_OR_RETURN(std::vector<Column> numbers, TakeValues(raw, numeric));
  auto next = numbers.begin();
  for (size_t j = 0; j < trained.size(); ++j) {
    table.predictors.push_back(trained[j].nominal()
                                   ? ReadCategories(raw.columns[places[j]], trained[j], table.notes)
                                   : Column{trained[j].name, std::move(next++->values)});
  }
  NoteMissingValues(table.predictors, table.notes);
  return absl::OkStatus();
}

void GuessModules(const RawTable& raw, const std::string& label, TableToScore& table) {
  std::vector<size_t> candidates;
  for (size_t i = 0; i < raw.columns.size(); ++i) {
    const RawColumn& column = raw.columns[i];
    if (NameKey(column.name) != NameKey(label) && !MayBeLabel(column)) candidates.push_back(i);
  }
  if (const std::optional<size_t> best = BestModuleColumn(raw, candidates)) {
    table.modules = TextsOf(raw.columns[*best]);
    table.notes.push_back(
        absl::StrCat("Column ", Quoted(raw.columns[*best].name), " names the modules."));
  }
}

// The labels are in the column that held them in training or, without one, in the only column that
// may be a label.
void ReadDefects(const RawTable& raw, const KeyColumns& keys, TableToScore& table) {
  std::vector<size_t> columns = ColumnsNamed(raw, keys.label);
  const bool as_in_training = !columns.empty();
  for (size_t i = 0; i < raw.columns.size() && !as_in_training; ++i) {
    if (MayBeLabel(raw.columns[i])) columns.push_back(i);
  }
  if (columns.size() != 1) return;
  const RawColumn& column = raw.columns[columns[0]];

  absl::StatusOr<Labels> labels = ReadLabels(raw, columns[0], as_in_training ? keys.positive : "");
  if (!labels.ok()) labels = ReadLabels(raw, columns[0], "");
  if (!labels.ok()) {
    table.notes.push_back(
        absl::StrCat("The labels are not used: ", labels.status().message(), "."));
    return;
  }
  std::vector<double> defects = CountDefects(raw, *labels);
  if (std::ranges::all_of(defects, IsMissing)) return;
  table.defects = std::move(defects);
  if (!as_in_training) {
    table.notes.push_back(
        absl::StrCat("The label is ", Quoted(column.name), ": ", labels->meaning, "."));
  }
}

}  // namespace

absl::StatusOr<TableToScore> ReadTableToScore(absl::string_view bytes, const std::string& file_name,
                                              std::span<const Column> trained,
                                              const KeyColumns& keys) {
  ASSIGN_OR_RETURN(RawTable raw, ReadRawTable(bytes, file_name));
  TableToScore table{.notes = raw.notes};
  ASSIGN_OR_RETURN(std::vector<size_t> places, FindPredictors(raw, trained));
  // The column of names may be a predictor too, so it is read while its cells are there.
  const std::optional<size_t> named = ModuleColumnNamed(raw, keys.module);
  if (named) table.modules = TextsOf(raw.columns[*named]);
  RETURN_IF_ERROR(ReadPredictors(raw, places, trained, table));

  std::ranges::sort(places, std::greater{});
  for (const size_t place : places) raw.columns.erase(raw.columns.begin() + place);
  if (!named) GuessModules(raw, keys.label, table);
  ReadDefects(raw, keys, table);
  return table;
}

}  // namespace faultgrid
