#pragma once

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/client.h"

namespace faultgrid {

// Prints the ranking and the model's quality, and saves the model if asked to. Where the format
// has no place for the quality, that goes to standard error.
absl::Status PrintPredict(Client& client, const v1::PredictAnswer& answer,
                          const AnswerOutput& output);

}  // namespace faultgrid
