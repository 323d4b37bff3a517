#include "formats/table/manifest.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "formats/output/sheet.h"
#include "formats/table/named_rows.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

ManifestEntry EntryOf(const NamedRow& row) {
  ManifestEntry entry{
      .file = row["file"],
      .name = ValidUtf8(row["name"]),
      .family = ValidUtf8(row["family"]),
      .options = {.label = row["label_column"],
                  .positive = row["positive_rule"],
                  .ignore_is_complete = row.Has("ignore_columns")},
      .repo = row["repo"],
      .commit = row["commit"],
      .path = row["path"],
      .sha256 = absl::AsciiStrToLower(row["sha256"]),
  };
  for (const absl::string_view name :
       absl::StrSplit(row["ignore_columns"], ',', absl::SkipWhitespace())) {
    entry.options.ignore.emplace_back(absl::StripAsciiWhitespace(name));
  }
  return entry;
}

}  // namespace

absl::StatusOr<std::vector<ManifestEntry>> ReadManifest(absl::string_view bytes,
                                                        const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::vector<NamedRow> rows,
                   ReadNamedRows(bytes, file_name, "the manifest", {"file"}));
  std::vector<ManifestEntry> entries(rows.size());
  std::ranges::transform(rows, entries.begin(), EntryOf);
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
