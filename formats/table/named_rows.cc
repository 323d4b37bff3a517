#include "formats/table/named_rows.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/table/column_names.h"
#include "formats/text/input.h"
#include "formats/text/record_reader.h"

namespace faultgrid {
namespace {

// Column names hold no separator, whereas the cells below them may.
char DelimiterOfHeader(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const size_t first = text.substr(0, text.find('\n')).find_first_of("\t,;");
  return first == absl::string_view::npos ? '\t' : text[first];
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
  RecordReader reader(text, DelimiterOfHeader(text), file_name);
  std::vector<std::string> header(reader.Next() ? reader.width() : 0);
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
