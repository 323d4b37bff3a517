#include "formats/table/defect_table.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/column_roles.h"
#include "formats/table/column_values.h"
#include "formats/table/labels.h"
#include "formats/table/table_file.h"
#include "formats/text/input.h"
#include "formats/text/unique_names.h"

namespace faultgrid {
namespace {

// Moves the labels into `table`, and drops the rows that have none from `raw`.
void KeepLabelledRows(const Labels& labels, RawTable& raw, DefectTable& table) {
  const std::vector<double> defects = CountDefects(raw, labels);
  std::vector<Row> labelled;
  size_t first_gap_line = 0;
  for (Row row = 0; row < raw.rows(); ++row) {
    if (labels.of_row[row] != kUnlabelled) {
      labelled.push_back(row);
      table.labels.push_back(labels.of_row[row]);
      table.defects.push_back(defects[row]);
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

}  // namespace

absl::StatusOr<DefectTable> ReadDefectTable(absl::string_view bytes, const std::string& file_name,
                                            const TableOptions& options) {
  ASSIGN_OR_RETURN(RawTable raw, ReadRawTable(bytes, file_name));
  if (raw.columns.size() < 2) {
    return raw.HeaderError("the table has only one column",
                           "it needs metrics and a label, set apart by commas, semicolons or tabs");
  }
  DefectTable table{.notes = raw.notes};

  ASSIGN_OR_RETURN(const Labels labels, FindLabels(raw, options));
  if (options.label.empty() || options.positive.empty()) {
    table.notes.push_back(absl::StrCat("The label is ", Quoted(raw.columns[labels.column].name),
                                       ": ", labels.meaning, "."));
  }
  table.keys = {.label = raw.columns[labels.column].name, .positive = options.positive};
  KeepLabelledRows(labels, raw, table);

  ASSIGN_OR_RETURN(const ColumnRoles roles, AssignRoles(raw, labels.column, options));
  table.notes.insert(table.notes.end(), roles.notes.begin(), roles.notes.end());
  if (roles.module) {
    table.keys.module = raw.columns[*roles.module].name;
    table.modules = TextsOf(raw.columns[*roles.module]);
  }

  ASSIGN_OR_RETURN(std::vector<Column> columns, TakeValues(raw, roles.predictors));
  AddPredictors(std::move(columns), roles, table);
  if (table.predictors.empty()) {
    return raw.HeaderError(
        "no column is left to predict from, besides names, ids and copies of the label",
        "add columns of metrics, or name one with --keep");
  }
  NoteMissingValues(table.predictors, table.notes);
  return table;
}

}  // namespace faultgrid
