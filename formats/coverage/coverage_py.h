#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "formats/coverage/line_coverage.h"

namespace faultgrid {

// The test behind one of coverage.py's contexts. pytest-cov's setup, run and teardown are one test.
// Empty for what ran outside any test.
absl::string_view TestOfContext(absl::string_view context);

// Reads coverage.py's SQLite database, of lines or of branches: a record for each test.
absl::Status ReadCoveragePyDatabase(std::string bytes, const std::string& file_name,
                                    LineCoverage& coverage);

// The database does not know functions. This finds them in a file's `source`, by indentation, for
// those of its `locations` that have none.
void NamePythonFunctions(absl::string_view source, std::vector<CodeLocation*> locations);

}  // namespace faultgrid
