#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/coverage/line_coverage.h"
#include "formats/coverage/outcomes.h"

// Neither reader loads a DTD, or expands an entity other than XML's own five.

namespace faultgrid {

// Reads JUnit XML: each test case, in the file's order, as often as it is listed.
absl::StatusOr<std::vector<TestOutcome>> ReadJunit(absl::string_view bytes,
                                                   const std::string& file_name);

// Reads JaCoCo's XML report of one test.
absl::Status ReadJacoco(absl::string_view bytes, const std::string& file_name,
                        absl::string_view origin, LineCoverage& coverage);

}  // namespace faultgrid
