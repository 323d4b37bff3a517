#pragma once

#include "absl/status/status.h"
#include "client/cli/commands.h"

namespace faultgrid {

// The commands that run until they are stopped.
absl::Status Run(const ServeCommand& command);
absl::Status Run(const WorkerCommand& command);

}  // namespace faultgrid
