#pragma once

#include "absl/status/statusor.h"
#include "engine/localization/test_run.h"
#include "formats/text/line_reader.h"

namespace faultgrid {

// Reads a TCM file, with its sections #tests, #uuts and #matrix. The faults that it may mark are
// dropped, so that no method can see them.
absl::StatusOr<TestRun> ReadTcm(LineReader& file);

}  // namespace faultgrid
