#pragma once

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/client.h"

namespace faultgrid {

// Prints a grid's answer to standard output, and saves or exports it if asked to.
absl::Status PrintGrid(Client& client, const v1::JobAnswer& answer, const AnswerOutput& output);

}  // namespace faultgrid
