#include <algorithm>

#include "engine/localization/auto/weights.h"

namespace faultgrid {

// In the order of LocatorSignal. `faultgrid study locate --details` prints them, under the set
// "weights".
const std::array<NamedWeight, kSignalCount> kBuiltInLocatorWeights = {{
    {"few_passes", 0.354},
    {"run_by_all_failures", 0.150},
    {"recall_by_symptom", 0.973},
    {"surprise_by_symptom", 0.000},
    {"rank_by_symptom", 0.276},
    {"recall_by_coverage", 0.000},
    {"surprise_by_coverage", 0.233},
    {"rank_by_coverage", 0.054},
    {"recall_by_both", 0.007},
    {"surprise_by_both", 0.021},
    {"rank_by_both", 0.140},
    {"function_suspicion", 0.449},
    {"innermost_frame", 0.248},
    {"on_trace", 0.331},
    {"function_on_trace", 0.868},
    {"just_before_frame", 0.898},
    {"function_in_test_name", 0.869},
    {"test_name_in_function", 0.253},
    {"module_in_suite_name", 1.286},
    {"function_in_message", 0.087},
    {"no_constructor", 0.308},
}};

LocatorWeights BuiltInLocatorWeights() {
  LocatorWeights weights;
  std::ranges::transform(kBuiltInLocatorWeights, weights.begin(), &NamedWeight::weight);
  return weights;
}

}  // namespace faultgrid
