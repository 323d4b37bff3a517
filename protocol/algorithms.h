#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "engine/learners/learner_kind.h"
#include "engine/metafeatures/meta_features.h"

namespace faultgrid {

// The values of Task.algorithm, on which plans and workers must agree.

// Covers the fold rules and the measures. It must change whenever their output does.
inline constexpr const char* kEvaluationVersion = "1";

inline std::string CrossValidateAlgorithm(const LearnerKind& learner) {
  return absl::StrCat("cross-validation ", kEvaluationVersion, " of ", learner.name, " ",
                      learner.version);
}

inline std::string PoolFoldsAlgorithm() { return absl::StrCat("pooling ", kEvaluationVersion); }

inline std::string MetaFeaturesAlgorithm() {
  return absl::StrCat("meta-features ", kMetaFeaturesVersion);
}

}  // namespace faultgrid
