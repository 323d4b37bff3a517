#include "formats/table/pairs.h"

#include "base/status_macros.h"
#include "formats/table/named_rows.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {

absl::StatusOr<std::vector<TablePair>> ReadPairs(absl::string_view bytes,
                                                 const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::vector<NamedRow> rows,
                   ReadNamedRows(bytes, file_name, "the list of pairs", {"train", "score"}));
  if (rows.empty()) {
    return InputError(file_name, 1, "the list of pairs has no rows",
                      "add a row for each table to score");
  }
  std::vector<TablePair> pairs;
  pairs.reserve(rows.size());
  for (const NamedRow& row : rows) {
    pairs.push_back({ValidUtf8(row["train"]), ValidUtf8(row["score"]), row.line});
  }
  return pairs;
}

}  // namespace faultgrid
