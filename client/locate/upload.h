#pragma once

#include "client/client.h"
#include "engine/localization/spectrum.h"
#include "faultgrid/v1/locate.pb.h"

namespace faultgrid {

// Adds the run to `blobs`. Only `for_networks` does it keep any path that just passing tests take.
v1::RunInfo PackRun(MergedRun run, bool for_networks, Blobs& blobs);

}  // namespace faultgrid
