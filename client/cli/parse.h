#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "client/cli/commands.h"

namespace faultgrid {

// Reads the command line and the environment. Gives no command if it has printed help or the
// version instead.
absl::StatusOr<std::optional<Command>> ParseCommandLine(int argc, const char* const* argv);

}  // namespace faultgrid
