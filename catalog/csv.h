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

// CSV that ReadCatalogFile reads back without loss. A cell that a spreadsheet would run as a
// formula gets an apostrophe before it. The file then has a last column of this name, which numbers
// such cells of each row from 1, so that no apostrophe of a user's own is ever taken off.
std::string WriteCatalogFile(const v1::CatalogContent& content, RecordKind kind);
inline constexpr absl::string_view kGuardedColumn = "guarded_cells";

}  // namespace faultgrid
