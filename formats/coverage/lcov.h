#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "formats/coverage/line_coverage.h"
#include "formats/text/line_reader.h"

namespace faultgrid {

// Reads an LCOV tracefile: a record for each test name (TN), the empty one included.
absl::Status ReadLcov(LineReader& file, absl::string_view origin, LineCoverage& coverage);

}  // namespace faultgrid
