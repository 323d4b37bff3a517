#pragma once

#include "absl/status/statusor.h"
#include "engine/localization/test_run.h"
#include "formats/text/line_reader.h"

namespace faultgrid {

// Reads GZoltar's text report: spectra.csv, matrix.txt and tests.csv, or the older `spectra` and
// `matrix`. Without `tests`, the tests are named by their rows and have no symptoms.
absl::StatusOr<TestRun> ReadGzoltar(LineReader& spectra, LineReader& matrix, LineReader* tests);

}  // namespace faultgrid
