#pragma once

namespace faultgrid {

// Each must change whenever the output of its part does.

// The signals of `auto`, and how their mix is learned.
inline constexpr const char* kMixVersion = "1";
inline constexpr const char* kBprVersion = "1";
// The protocols, the measures and the baselines.
inline constexpr const char* kSelectionStudyVersion = "1";

}  // namespace faultgrid
