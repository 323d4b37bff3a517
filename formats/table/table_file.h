#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/raw_table.h"

namespace faultgrid {

// Reads CSV, TSV or ARFF, whichever `bytes` hold. The table has at least one row.
absl::StatusOr<RawTable> ReadRawTable(absl::string_view bytes, const std::string& file_name);

}  // namespace faultgrid
