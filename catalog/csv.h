#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "faultgrid/v1/selection.pb.h"
#include "formats/text/dates.h"

// A catalog as files of delimited text; docs/test-catalogs.md has the columns.

namespace faultgrid {

enum class RecordKind { kBugs, kTests, kLinks, kFeedback };
// Those of the files too.
inline constexpr std::array<absl::string_view, 4> kRecordKindNames = {"bugs", "tests", "links",
                                                                      "feedback"};

// Adds a file's records to `content`, each with its line as its origin. The columns, or else the
// file's name, say which kind it holds. Without `day_order`, dates that leave the order of day and
// month in doubt are refused. Returns what was skipped, a sentence each.
absl::StatusOr<std::vector<std::string>> ReadCatalogFile(absl::string_view bytes,
                                                         const std::string& file_name,
                                                         std::optional<DayOrder> day_order,
                                                         v1::CatalogContent& content);

// CSV that ReadCatalogFile reads back without loss.
std::string WriteCatalogFile(const v1::CatalogContent& content, RecordKind kind);

// Whether a spreadsheet would run the text as a formula, were it not for any apostrophes before it.
// Such a cell is written with one apostrophe more, and read with one less.
inline bool LooksLikeFormula(absl::string_view text) {
  const size_t start = text.find_first_not_of('\'');
  return start != absl::string_view::npos &&
         absl::string_view("=+-@").find(text[start]) != absl::string_view::npos;
}

}  // namespace faultgrid
