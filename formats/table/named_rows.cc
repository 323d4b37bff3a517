#include "formats/table/named_rows.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/table/column_names.h"
#include "formats/text/input.h"
#include "formats/text/record_reader.h"

namespace faultgrid {
namespace {

struct Header {
  char delimiter = '\t';
  size_t line = 1;
};

// The first line that has a cell `column`. Names hold no separator, whereas other lines may.
Header FindHeader(absl::string_view text, absl::string_view column) {
  constexpr size_t kMostTitleLines = 20;
  for (const char delimiter : {'\t', ',', ';'}) {
    RecordReader reader(text, delimiter, "");
    while (reader.Next() && reader.line() <= kMostTitleLines) {
      if (std::ranges::count(reader.cells(), NameKey(column), NameKey) > 0)
        return {delimiter, reader.line()};
    }
  }
  return {};
}

}  // namespace

bool NamedRow::Has(absl::string_view column) const { return cells.contains(NameKey(column)); }

std::string NamedRow::operator[](absl::string_view column) const {
  return Has(column) ? cells.at(NameKey(column)) : "";
}

absl::StatusOr<std::vector<NamedRow>> ReadNamedRows(absl::string_view bytes,
                                                    const std::string& file_name,
                                                    absl::string_view what,
                                                    const std::vector<std::string>& required) {
  ASSIGN_OR_RETURN(const absl::string_view text, TextOf(bytes, file_name));
  const auto [delimiter, header_line] = FindHeader(text, required.front());
  RecordReader reader(text, delimiter, file_name);
  bool has_header = reader.Next();
  while (has_header && reader.line() < header_line) has_header = reader.Next();
  std::vector<std::string> header(has_header ? reader.width() : 0);
  RETURN_IF_ERROR(reader.status());
  for (size_t i = 0; i < header.size(); ++i) header[i] = NameKey(reader.cells()[i]);
  for (const std::string& column : required) {
    if (std::ranges::count(header, NameKey(column)) > 0) continue;
    return InputError(file_name, std::max<size_t>(reader.line(), 1),
                      absl::StrCat(what, " has no column ", Quoted(column)),
                      "start it with a line of column names");
  }

  std::vector<NamedRow> rows;
  while (reader.Next()) {
    if (reader.width() > header.size()) {
      return InputError(
          file_name, reader.line(),
          absl::StrCat("the row has ", reader.width(), " cells but the header has ", header.size()),
          "put exactly one separator between two cells");
    }
    NamedRow& row = rows.emplace_back(NamedRow{.line = reader.line()});
    // Editors strip the tabs at the end of a line, so a short row is not an error.
    for (size_t i = 0; i < header.size(); ++i) {
      row.cells.emplace(header[i], i < reader.cells().size() ? reader.cells()[i] : "");
    }
    for (const std::string& column : required) {
      if (!row[column].empty()) continue;
      return InputError(file_name, row.line, absl::StrCat("the row names no ", column),
                        absl::StrCat("fill in its column ", Quoted(column)));
    }
  }
  RETURN_IF_ERROR(reader.status());
  return rows;
}

}  // namespace faultgrid
