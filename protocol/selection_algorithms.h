#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "engine/selection/versions.h"

namespace faultgrid {

// The values of Task.algorithm for selecting tests.

// Covers the tokenizer, the pooling and the rounding of the vectors.
inline std::string EncodeAlgorithm() { return "text encoding 1"; }
inline std::string LearnMixAlgorithm() { return absl::StrCat("signal mix ", kMixVersion); }
inline std::string TrainBprAlgorithm() { return absl::StrCat("bpr ", kBprVersion); }
inline std::string ScoreSelectionAlgorithm() {
  return absl::StrCat("selection study ", kSelectionStudyVersion, " of ", LearnMixAlgorithm(),
                      " and ", TrainBprAlgorithm());
}

}  // namespace faultgrid
