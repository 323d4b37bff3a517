#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/raw_table.h"

namespace faultgrid {

// Reads a header and rows whose cells are set apart by commas, semicolons, tabs or bars. Skips
// empty rows, title lines above the header, and a last row of totals.
absl::StatusOr<RawTable> ReadDelimited(absl::string_view text, const std::string& file_name);

// The same for a table whose header is known by its names. Its cells may then hold any prose,
// whose punctuation would mislead a count of separators. `expected` lists the names for the error.
absl::StatusOr<RawTable> ReadDelimited(
    absl::string_view text, const std::string& file_name,
    absl::FunctionRef<bool(std::span<const absl::string_view>)> is_header,
    absl::string_view expected);

}  // namespace faultgrid
