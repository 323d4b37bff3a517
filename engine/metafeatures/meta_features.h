#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/dataset.h"
#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Must change whenever any value or note does, or stored results would pass for current ones.
inline constexpr absl::string_view kMetaFeaturesVersion = "1";

// A number that describes a whole table. docs/meta-features.md has the definitions.
struct MetaFeature {
  std::string name;
  // Always finite.
  double value;
  // Empty, or why the measure is undefined and what was used instead, or what was sampled.
  std::string note;
};

// The 22 names, in the order of ComputeMetaFeatures.
std::span<const absl::string_view> MetaFeatureNames();

// InvalidArgument unless the table has exactly two classes and a row of each. The seed draws the
// synthetic rows of l3 and n4, and the sample of a very large table.
absl::StatusOr<std::vector<MetaFeature>> ComputeMetaFeatures(const Dataset& data, uint64_t seed);

// A rough estimate of the CPU seconds that ComputeMetaFeatures takes.
double MetaFeatureSeconds(const TableShape& shape);

}  // namespace faultgrid
