#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "engine/learners/catalog.h"
#include "engine/localization/version.h"
#include "engine/metafeatures/meta_features.h"
#include "engine/prediction/version.h"
#include "engine/recommendation/meta_learners.h"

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

// The single picks are made by the learners, so their versions count too.
inline std::string MetaLearnAlgorithm(const MetaLearner& method) {
  std::string name = absl::StrCat("meta-learning ", kRecommendationVersion, " by ", method.name);
  for (const LearnerKind& learner : LearnerKinds()) {
    if (method.single_pick) absl::StrAppend(&name, " ", learner.version);
  }
  return name;
}

inline std::string SampleRowsAlgorithm() {
  return absl::StrCat("sampling ", kRecommendationVersion);
}

inline std::string PredictAlgorithm(const LearnerKind& learner) {
  return absl::StrCat("prediction ", kPredictionVersion, " ", kEvaluationVersion, " by ",
                      learner.name, " ", learner.version);
}

inline std::string AssessAlgorithm() {
  return absl::StrCat("assessment ", kPredictionVersion, " ", kEvaluationVersion);
}

inline std::string LocateAlgorithm() { return absl::StrCat("localization ", kLocalizationVersion); }

}  // namespace faultgrid
