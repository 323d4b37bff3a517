#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/learners/catalog.h"

namespace faultgrid {

// Must change whenever any output of this folder does, or the bytes of a saved RiskModel.
inline constexpr absl::string_view kPredictionVersion = "1";

// How risks are learned: by `auto`, or by one of the learners just as the grid runs it.
struct RiskMethod {
  // Empty for `auto`.
  std::optional<LearnerChoice> learner;

  // The one spelling, which ParseRiskMethod reads.
  std::string Name() const;
  // kPredictionVersion, with the learner's own.
  std::string Version() const;
  // A rough estimate of the CPU seconds of one fold in ten, and so of one RiskModel::Train.
  double SecondsPerFold(const TableShape& shape) const;
};

// Parses `auto`, or what ParseLearner does.
absl::StatusOr<RiskMethod> ParseRiskMethod(absl::string_view text);

// The answer for some rows.
struct Risks {
  // Per row, the probability of a defect.
  std::vector<double> values;
  // A row counts as predicted defective if its risk is above this.
  double threshold = 0.5;
};

// For each split, the risks of its test rows from its training rows alone, with that fold's own
// threshold. The result does not depend on how splits are grouped into calls.
absl::StatusOr<std::vector<Risks>> RisksOfSplits(const RiskMethod& method, const Dataset& data,
                                                 std::optional<size_t> size_column,
                                                 std::span<const Split> splits);

}  // namespace faultgrid
