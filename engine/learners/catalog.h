#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/learners/learner_kind.h"

namespace faultgrid {

// The eight learners of the thesis, in the order that output lists them.
std::span<const LearnerKind> LearnerKinds();
// Those, and then `auto`.
std::span<const LearnerKind> AllLearnerKinds();

// A kind of learner with its parameters set.
struct LearnerChoice {
  const LearnerKind* kind;
  Settings settings;

  // The one spelling of this choice: the kind's name, then the settings that are not defaults.
  std::string Name() const;
  std::unique_ptr<Learner> Make() const { return kind->make(settings); }
};

// Parses `rf` or `rf:trees=500:depth=8`, in any letter case. An error lists what is allowed.
absl::StatusOr<LearnerChoice> ParseLearner(absl::string_view text);

// Parses a comma-separated list and drops repeats. An item such as `depth=8` continues the learner
// before it. `all` stands for the eight at their defaults.
absl::StatusOr<std::vector<LearnerChoice>> ParseLearners(absl::string_view text);

}  // namespace faultgrid
