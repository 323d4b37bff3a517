#pragma once

#include "absl/time/time.h"

namespace faultgrid {

// From now on, SIGINT and SIGTERM only set the flag that Interrupted reads. A second SIGINT ends
// the process.
void CatchInterrupts();

bool Interrupted();

// Returns early, with false, if the process is interrupted.
bool SleepUnlessInterrupted(absl::Duration duration);

}  // namespace faultgrid
