#pragma once

#include <vector>

#include "absl/strings/string_view.h"

namespace faultgrid {

// Must change whenever any output of this folder does.
inline constexpr absl::string_view kRecommendationVersion = "1";

// The finite meta-features of a table.
using TableFeatures = std::vector<double>;

// A known table under one measure. Those that are learned from together have the same features and
// learners, and there is at least one of them.
struct MetaExample {
  TableFeatures features;
  // Per learner.
  std::vector<double> scores;
};

}  // namespace faultgrid
