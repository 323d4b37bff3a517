#include "formats/table/delimited.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/column_names.h"
#include "formats/text/input.h"
#include "formats/text/number.h"
#include "formats/text/record_reader.h"

namespace faultgrid {
namespace {

struct Record {
  size_t line;
  // Up to the last filled one.
  std::vector<std::string> cells;

  size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};

// The first records, as one delimiter cuts them.
struct Sample {
  char delimiter;
  std::vector<Record> records;
  // The most common width above 1.
  size_t width = 0;
  // A point for each record that the delimiter cuts, and another if to that width.
  size_t score = 0;
};

Sample TakeSample(absl::string_view text, char delimiter) {
  constexpr size_t kRecords = 40;
  constexpr size_t kBytes = 4 << 20;
  Sample sample{delimiter};
  std::map<size_t, size_t> records_of_width;
  RecordReader reader(text.substr(0, kBytes), delimiter, "");
  while (sample.records.size() < kRecords && reader.Next()) {
    const auto cells = reader.cells().first(reader.width());
    sample.records.push_back({reader.line(), {cells.begin(), cells.end()}});
    if (cells.size() > 1) ++records_of_width[cells.size()];
  }
  size_t most = 0;
  for (const auto& [width, count] : records_of_width) {
    if (count >= most) {
      most = count;
      sample.width = width;
    }
    sample.score += count;
  }
  sample.score += most;
  return sample;
}

// The delimiter of Excel's first line "sep=;".
std::optional<char> StatedDelimiter(absl::string_view text) {
  absl::ConsumePrefix(&text, "\"");
  if (text.size() < 5 || !absl::StartsWithIgnoreCase(text, "sep=")) return std::nullopt;
  return text[4];
}

// Takes the delimiter that cuts the most records, and cuts them most evenly. The comma loses a
// tie, since it also occurs inside numbers.
Sample BestSample(absl::string_view text) {
  if (const std::optional<char> stated = StatedDelimiter(text)) return TakeSample(text, *stated);
  Sample best = TakeSample(text, ',');
  for (const char delimiter : {'|', ';', '\t'}) {
    Sample sample = TakeSample(text, delimiter);
    if (sample.width > 0 && sample.score >= best.score) best = std::move(sample);
  }
  return best;
}

bool IsNumber(absl::string_view cell) { return ParseNumberWithEitherMark(cell).has_value(); }

// A header may have numbers as names, but then it also names the label, or a column of numbers.
bool LooksLikeData(const Record& record, const Record& next) {
  for (size_t i = 0; i < std::min(record.cells.size(), next.cells.size()); ++i) {
    const std::string& cell = record.cells[i];
    if (IsLabelName(cell) || (!IsNumber(cell) && IsNumber(next.cells[i]))) return false;
  }
  return true;
}

// The first record that spans the table. Whatever stands above it is a title.
absl::StatusOr<size_t> FindHeader(const Sample& sample, const std::string& file_name) {
  const auto& records = sample.records;
  const size_t first = std::ranges::find_if(records,
                                            [&](const Record& record) {
                                              return record.cells.size() >= sample.width &&
                                                     2 * record.filled() > record.cells.size();
                                            }) -
                       records.begin();
  if (first == records.size()) return 0;
  const bool has_number = std::ranges::any_of(records[first].cells, IsNumber);
  // A header with too few names is still the header, and the rows are then reported as too long.
  for (size_t i = 0; has_number && i < first; ++i) {
    if (records[i].filled() > 1 && std::ranges::none_of(records[i].cells, IsNumber)) return i;
  }
  const Record& next = records[std::min(first + 1, records.size() - 1)];
  if (!has_number || !LooksLikeData(records[first], next)) return first;
  return InputError(file_name, records[first].line, "the first row holds numbers, not column names",
                    "add a header line that names the columns");
}

absl::Status CheckWidth(const RecordReader& reader, const RawTable& table) {
  const size_t columns = table.columns.size();
  if (reader.cells().size() >= columns && reader.width() <= columns) return absl::OkStatus();
  const bool is_long = reader.width() > columns;
  return InputError(table.file_name, reader.line(),
                    absl::StrCat("the row has ",
                                 Counted(is_long ? reader.width() : reader.cells().size(), "cell"),
                                 " but the header on line ", table.header_line, " has ", columns),
                    is_long
                        ? "name every column, and put quotes around a cell that holds the separator"
                        : "add the missing cells (empty if unknown), or remove the row");
}

// Returns whether there was one.
bool DropTotalsRow(RawTable& table) {
  if (table.rows() < 2) return false;
  const size_t last = table.rows() - 1;
  const auto is_filled = [&](const RawColumn& column) { return !column.cells[last].empty(); };
  const Cells& first_cells = std::ranges::find_if(table.columns, is_filled)->cells;
  if (!IsTotalsName(first_cells[last])) return false;
  for (size_t row = 0; row < last; ++row) {
    if (first_cells[row] == first_cells[last]) return false;
  }
  table.notes.push_back(absl::StrCat("Skipped line ", table.lines[last], ", ",
                                     Quoted(first_cells[last]), ", as a row of totals."));
  table.KeepRows(FirstRows(last));
  return true;
}

// The header is the record after the first `titles`.
absl::StatusOr<RawTable> ReadTable(absl::string_view text, const std::string& file_name,
                                   char delimiter, size_t titles) {
  RecordReader reader(text, delimiter, file_name);
  for (size_t i = 0; i <= titles; ++i) {
    if (reader.Next()) continue;
    RETURN_IF_ERROR(reader.status());
    return InputError(file_name, 1, "the file is empty",
                      "it needs a header line and rows below it");
  }

  RawTable table{.file_name = file_name,
                 .header_line = reader.line(),
                 .decimal_point_is_usual = delimiter == ','};
  if (titles > (StatedDelimiter(text) ? 1 : 0)) {
    table.notes.push_back(
        absl::StrCat("Skipped the lines above the header on line ", reader.line(), "."));
  }
  for (const absl::string_view name : reader.cells().first(reader.width())) {
    RETURN_IF_ERROR(table.AddColumn({.name = std::string(name)}, reader.line()));
  }
  while (reader.Next()) {
    RETURN_IF_ERROR(CheckWidth(reader, table));
    RETURN_IF_ERROR(table.AddRow(reader.cells(), reader.line()));
  }
  RETURN_IF_ERROR(reader.status());
  while (DropTotalsRow(table)) {
  }
  return table;
}

}  // namespace

absl::StatusOr<RawTable> ReadDelimited(absl::string_view text, const std::string& file_name) {
  const Sample sample = BestSample(text);
  ASSIGN_OR_RETURN(const size_t titles, FindHeader(sample, file_name));
  return ReadTable(text, file_name, sample.delimiter, titles);
}

absl::StatusOr<RawTable> ReadDelimited(
    absl::string_view text, const std::string& file_name,
    absl::FunctionRef<bool(std::span<const absl::string_view>)> is_header,
    absl::string_view expected) {
  constexpr size_t kMostTitles = 20;
  for (size_t titles = 0; titles <= kMostTitles; ++titles) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      RecordReader reader(text, delimiter, file_name);
      size_t read = 0;
      while (read <= titles && reader.Next()) ++read;
      if (read > titles && is_header(reader.cells()))
        return ReadTable(text, file_name, delimiter, titles);
    }
  }
  return InputError(file_name, 1, "no line names the columns",
                    absl::StrCat("start the file with a header that has ", expected));
}

}  // namespace faultgrid
