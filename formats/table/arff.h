#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/raw_table.h"

namespace faultgrid {

// Whether the first word outside comments is an ARFF keyword.
bool IsArff(absl::string_view text);

// Reads WEKA's format, dense or sparse. Refuses weights and relational attributes.
absl::StatusOr<RawTable> ReadArff(absl::string_view text, const std::string& file_name);

}  // namespace faultgrid
