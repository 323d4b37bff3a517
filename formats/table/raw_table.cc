#include "formats/table/raw_table.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {

bool RawColumn::IsMissing(size_t row) const {
  static constexpr absl::string_view kUnknown[] = {"?",    "na",   "n/a",  "n.a.", "nan",    "-nan",
                                                   "null", "<na>", "#n/a", "\\n",  "#div/0!"};
  const absl::string_view cell = cells[row];
  if (cell.empty()) return true;
  if (type == DeclaredType::kNominal || absl::ascii_isdigit(cell[0])) return false;
  return std::ranges::any_of(kUnknown, [&](absl::string_view word) {
    return word.size() == cell.size() && absl::EqualsIgnoreCase(word, cell);
  });
}

absl::Status RawTable::AddColumn(RawColumn column, size_t line) {
  if (columns.size() == kMaxColumns) return TooWideError(file_name, line);
  column.unnamed = column.name.empty();
  column.name =
      column.unnamed ? absl::StrCat("column ", columns.size() + 1) : ValidUtf8(column.name);
  columns.push_back(std::move(column));
  return absl::OkStatus();
}

absl::Status RawTable::AddRow(std::span<const absl::string_view> cells, size_t line) {
  if (rows() == kMaxRows) {
    return InputError(file_name, line, "the table has more rows than the limit of 2,000,000",
                      "use a sample of the rows");
  }
  if ((rows() + 1) * columns.size() > kMaxCells) {
    return InputError(file_name, line, "the table has more cells than the limit of 50 million",
                      "use fewer rows or columns");
  }
  for (size_t i = 0; i < columns.size(); ++i) columns[i].cells.Add(cells[i]);
  lines.push_back(static_cast<uint32_t>(line));
  return absl::OkStatus();
}

void RawTable::KeepRows(std::span<const Row> rows) {
  for (RawColumn& column : columns) {
    Cells kept;
    for (const Row row : rows) kept.Add(column.cells[row]);
    column.cells = std::move(kept);
  }
  std::vector<uint32_t> kept_lines;
  for (const Row row : rows) kept_lines.push_back(lines[row]);
  lines = std::move(kept_lines);
}

absl::Status RawTable::HeaderError(absl::string_view problem, absl::string_view remedy) const {
  return InputError(file_name, header_line, problem, remedy);
}

absl::Status RawTable::CellError(size_t column, size_t row, absl::string_view problem,
                                 absl::string_view remedy) const {
  return InputError(file_name, lines[row],
                    absl::StrCat(Quoted(columns[column].cells[row]), " in column ",
                                 Quoted(columns[column].name), " ", problem),
                    remedy);
}

}  // namespace faultgrid
