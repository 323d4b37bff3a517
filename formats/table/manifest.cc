#include "formats/table/manifest.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "formats/output/sheet.h"
#include "formats/table/column_names.h"
#include "formats/text/input.h"
#include "formats/text/record_reader.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

// Positions by NameKey.
using Header = absl::flat_hash_map<std::string, size_t>;

ManifestEntry EntryOf(const Header& header, std::span<const absl::string_view> cells) {
  // Editors strip the tabs at the end of a line, so a short row is not an error.
  const auto cell = [&](absl::string_view name) {
    const auto column = header.find(NameKey(name));
    return column == header.end() || column->second >= cells.size()
               ? ""
               : std::string(cells[column->second]);
  };
  ManifestEntry entry{
      .file = cell("file"),
      .name = ValidUtf8(cell("name")),
      .family = ValidUtf8(cell("family")),
      .options = {.label = cell("label_column"),
                  .positive = cell("positive_rule"),
                  .ignore_is_complete = header.contains(NameKey("ignore_columns"))},
      .repo = cell("repo"),
      .commit = cell("commit"),
      .path = cell("path"),
      .sha256 = absl::AsciiStrToLower(cell("sha256")),
  };
  for (const absl::string_view name :
       absl::StrSplit(cell("ignore_columns"), ',', absl::SkipWhitespace())) {
    entry.options.ignore.emplace_back(absl::StripAsciiWhitespace(name));
  }
  return entry;
}

}  // namespace

absl::StatusOr<std::vector<ManifestEntry>> ReadManifest(absl::string_view bytes,
                                                        const std::string& file_name) {
  ASSIGN_OR_RETURN(const absl::string_view text, TextOf(bytes, file_name));
  RecordReader reader(text, '\t', file_name);
  Header header;
  const size_t columns = reader.Next() ? reader.width() : 0;
  RETURN_IF_ERROR(reader.status());
  for (size_t i = 0; i < columns; ++i) header.emplace(NameKey(reader.cells()[i]), i);
  if (!header.contains("file")) {
    return InputError(file_name, std::max<size_t>(reader.line(), 1),
                      "the manifest has no column 'file'",
                      "start it with a line of column names, set apart by tabs");
  }

  std::vector<ManifestEntry> entries;
  while (reader.Next()) {
    if (reader.width() > columns) {
      return InputError(
          file_name, reader.line(),
          absl::StrCat("the row has ", reader.width(), " cells but the header has ", columns),
          "put exactly one tab between two cells");
    }
    entries.push_back(EntryOf(header, reader.cells()));
    if (entries.back().file.empty()) {
      return InputError(file_name, reader.line(), "the row names no file",
                        "fill in its column 'file'");
    }
  }
  RETURN_IF_ERROR(reader.status());
  return entries;
}

std::string WriteManifest(const std::vector<ManifestEntry>& entries) {
  Sheet sheet;
  for (const char* name : {"name", "file", "family", "label_column", "positive_rule",
                           "ignore_columns", "repo", "commit", "path", "sha256"}) {
    sheet.columns.push_back({name});
  }
  for (const ManifestEntry& entry : entries) {
    sheet.rows.push_back({entry.name, entry.file, entry.family, entry.options.label,
                          entry.options.positive, absl::StrJoin(entry.options.ignore, ","),
                          entry.repo, entry.commit, entry.path, entry.sha256});
  }
  std::ostringstream text;
  WriteSheet(sheet, SheetFormat::kTsv, text);
  return std::move(text).str();
}

}  // namespace faultgrid
