#pragma once

#include "absl/strings/string_view.h"

namespace faultgrid {

// Must change whenever any output of this folder does.
inline constexpr absl::string_view kPredictionVersion = "1";

}  // namespace faultgrid
