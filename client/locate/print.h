#pragma once

#include "absl/status/status.h"
#include "client/cli/common_options.h"
#include "client/client.h"
#include "faultgrid/v1/locate.pb.h"

namespace faultgrid {

absl::Status PrintLocate(Client& client, const v1::LocateAnswer& answer,
                         const AnswerOutput& output);

// The ranking is empty for a run in which no test fails.
absl::Status PrintRanking(const v1::LocateSpec& spec, const v1::FaultRanking& ranking,
                          const AnswerOutput& output);

}  // namespace faultgrid
