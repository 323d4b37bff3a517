#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/raw_table.h"

namespace faultgrid {

// Reads a header and rows whose cells are set apart by commas, semicolons, tabs or bars. Skips
// empty rows, title lines above the header, and a last row of totals.
absl::StatusOr<RawTable> ReadDelimited(absl::string_view text, const std::string& file_name);

}  // namespace faultgrid
