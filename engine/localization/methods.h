#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/localization/auto/weights.h"
#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// What a method knows besides the spectrum.
struct Clues {
  // Each fault's failures, if they are known. No group is empty.
  std::vector<FailureGroup> triggers;
  LocatorWeights weights = BuiltInLocatorWeights();
};

struct LocatorMethod {
  const char* name;
  Diagnosis (*locate)(const Spectrum&, const Clues&);
  bool takes_triggers = false;
  bool uses_weights = false;
  // The other methods need only count the passing tests.
  bool is_network = false;
};

// `auto` is the first.
std::span<const LocatorMethod> LocatorMethods();

// In any letter case. The error lists the methods.
absl::StatusOr<const LocatorMethod*> FindLocatorMethod(absl::string_view name);

}  // namespace faultgrid
