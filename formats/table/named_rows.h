#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// A row of a small TSV or CSV file that people edit. Names are compared by their NameKey.
struct NamedRow {
  size_t line = 0;
  // Has every column of the header.
  absl::flat_hash_map<std::string, std::string> cells;

  bool Has(absl::string_view column) const;
  // Empty if there is no such column.
  std::string operator[](absl::string_view column) const;
};

// Fails unless each of the `required` columns is there, and filled in every row. `what` names the
// kind of file in messages, as in "the manifest".
absl::StatusOr<std::vector<NamedRow>> ReadNamedRows(absl::string_view bytes,
                                                    const std::string& file_name,
                                                    absl::string_view what,
                                                    const std::vector<std::string>& required);

}  // namespace faultgrid
