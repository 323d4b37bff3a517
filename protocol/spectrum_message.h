#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/localization/ranking.h"
#include "engine/localization/spectrum.h"
#include "faultgrid/v1/locate.pb.h"

// Between the engine's test runs and their messages. Reading gives InvalidArgument if the parts of
// a message do not fit together.

namespace faultgrid {

inline v1::Granularity ToMessage(Granularity granularity) {
  if (granularity == Granularity::kFunction) return v1::GRANULARITY_FUNCTION;
  return granularity == Granularity::kFile ? v1::GRANULARITY_FILE : v1::GRANULARITY_UNSPECIFIED;
}

inline Granularity FromMessage(v1::Granularity message) {
  if (message == v1::GRANULARITY_FUNCTION) return Granularity::kFunction;
  return message == v1::GRANULARITY_FILE ? Granularity::kFile : Granularity::kLine;
}

v1::Places ToMessage(const std::vector<CodeLocation>& locations);
absl::StatusOr<std::vector<CodeLocation>> FromMessage(const v1::Places& message);

// Both free the coverage as they copy it. Very long symptoms lose their middle.
v1::TestSpectrum ToMessage(MergedRun run);
absl::StatusOr<Spectrum> FromMessage(v1::TestSpectrum message);

}  // namespace faultgrid
