#pragma once

#include <optional>

#include "absl/status/status.h"
#include "catalog/records.h"
#include "engine/selection/bpr.h"
#include "engine/selection/mix.h"

// What training gives, as it is sent and stored.

namespace faultgrid {

v1::SignalMix ToMessage(const Mix& mix);
// The prior mix, if the message is empty or of another version.
Mix MixOf(const v1::SignalMix& message);

// By key, so that they still fit when the catalog has changed.
v1::BprWeights SaveWeights(const Records& records, Bpr& bpr);
// Keys that the records no longer have are skipped. DataLoss for weights of another length.
absl::Status LoadWeights(const v1::BprWeights& weights, const Records& records, Bpr& bpr);

}  // namespace faultgrid
