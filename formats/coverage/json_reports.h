#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/coverage/line_coverage.h"

namespace faultgrid {

// Reads the output of `gcov --json-format` for one test: a document, or one on each line. Returns
// for each document the lines that it ran.
struct GcovObject {
  std::vector<uint32_t> covered;
};
absl::StatusOr<std::vector<GcovObject>> ReadGcovJson(absl::string_view text,
                                                     const std::string& file_name,
                                                     LineCoverage& coverage);

// Reads the output of `coverage json --show-contexts`: a record for each test.
absl::Status ReadCoveragePyJson(absl::string_view text, const std::string& file_name,
                                LineCoverage& coverage);

}  // namespace faultgrid
