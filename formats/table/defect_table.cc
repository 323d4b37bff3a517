#include "formats/table/defect_table.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/arff.h"
#include "formats/table/column_roles.h"
#include "formats/table/column_values.h"
#include "formats/table/delimited.h"
#include "formats/table/labels.h"
#include "formats/text/input.h"
#include "formats/text/unique_names.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

absl::StatusOr<RawTable> ReadRawTable(absl::string_view bytes, const std::string& file_name) {
  ASSIGN_OR_RETURN(const absl::string_view text, TextOf(bytes, file_name));
  ASSIGN_OR_RETURN(RawTable raw,
                   IsArff(text) ? ReadArff(text, file_name) : ReadDelimited(text, file_name));
  if (raw.columns.size() < 2) {
    return raw.HeaderError("the table has only one column",
                           "it needs metrics and a label, set apart by commas, semicolons or tabs");
  }
  if (raw.rows() == 0)
    return raw.HeaderError("the table has a header but no rows", "add a row for each module");
  return raw;
}

// Moves the labels into `table`, and drops the rows that have none from `raw`.
void KeepLabelledRows(const Labels& labels, RawTable& raw, DefectTable& table) {
  std::vector<Row> labelled;
  size_t first_gap_line = 0;
  for (Row row = 0; row < raw.rows(); ++row) {
    if (labels.of_row[row] != kUnlabelled) {
      labelled.push_back(row);
      table.labels.push_back(labels.of_row[row]);
      table.row_numbers.push_back(row + 1);
    } else if (first_gap_line == 0) {
      first_gap_line = raw.lines[row];
    }
  }
  if (labelled.size() == raw.rows()) return;
  table.notes.push_back(absl::StrCat("Skipped ", Counted(raw.rows() - labelled.size(), "row"),
                                     " without a label, starting on line ", first_gap_line, "."));
  raw.KeepRows(labelled);
}

std::vector<std::string> ModuleNames(const Cells& cells) {
  std::vector<std::string> names;
  names.reserve(cells.size());
  for (size_t row = 0; row < cells.size(); ++row) names.push_back(ValidUtf8(cells[row]));
  return names;
}

// Moves `columns` into `table`, except for those whose values give them away.
void AddPredictors(std::vector<Column> columns, const ColumnRoles& roles, DefectTable& table) {
  UniqueNames names;
  for (size_t i = 0; i < columns.size(); ++i) {
    Column& column = columns[i];
    if (!roles.wanted[i] && CopiesLabel(column, table.labels, columns.size())) {
      table.notes.push_back(LeftOutNote(column.name, "it copies the label"));
    } else if (!roles.wanted[i] && NumbersTheRows(column)) {
      table.notes.push_back(LeftOutNote(column.name, "it numbers the rows"));
    } else {
      if (column.nominal()) {
        table.notes.push_back(absl::StrCat("Column ", Quoted(column.name),
                                           " is nominal: ", QuotedList(column.categories), "."));
      }
      column.name = names.Claim(column.name);
      table.predictors.push_back(std::move(column));
    }
  }
}

void NoteMissingValues(DefectTable& table) {
  size_t total = 0;
  std::vector<std::string> names;
  for (const Column& column : table.predictors) {
    const size_t missing = std::ranges::count_if(column.values, IsMissing);
    total += missing;
    if (missing > 0) names.push_back(column.name);
  }
  if (total == 0) return;
  table.notes.push_back(
      absl::StrCat("Read ", Counted(total, "value"), " as missing, in ", QuotedList(names), "."));
}

}  // namespace

absl::StatusOr<DefectTable> ReadDefectTable(absl::string_view bytes, const std::string& file_name,
                                            const TableOptions& options) {
  ASSIGN_OR_RETURN(RawTable raw, ReadRawTable(bytes, file_name));
  DefectTable table{.notes = raw.notes};

  ASSIGN_OR_RETURN(const Labels labels, FindLabels(raw, options));
  if (options.label.empty() || options.positive.empty()) {
    table.notes.push_back(absl::StrCat("The label is ", Quoted(raw.columns[labels.column].name),
                                       ": ", labels.meaning, "."));
  }
  KeepLabelledRows(labels, raw, table);

  ASSIGN_OR_RETURN(const ColumnRoles roles, AssignRoles(raw, labels.column, options));
  table.notes.insert(table.notes.end(), roles.notes.begin(), roles.notes.end());
  if (roles.module) table.modules = ModuleNames(raw.columns[*roles.module].cells);

  ASSIGN_OR_RETURN(std::vector<Column> columns, TakeValues(raw, roles.predictors));
  AddPredictors(std::move(columns), roles, table);
  if (table.predictors.empty()) {
    return raw.HeaderError(
        "no column is left to predict from, besides names, ids and copies of the label",
        "add columns of metrics, or name one with --keep");
  }
  NoteMissingValues(table);
  return table;
}

}  // namespace faultgrid
