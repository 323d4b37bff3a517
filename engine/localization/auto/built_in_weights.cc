#include <algorithm>

#include "engine/localization/auto/weights.h"

namespace faultgrid {

// In the order of Signal. `faultgrid study locate --details` prints them, under the set "weights".
const std::array<NamedWeight, kSignalCount> kBuiltInLocatorWeights = {{
    {"passing_share", -0.5},
    {"failing_share", 0},
    {"ochiai", 0},
    {"never_passes", 0},
    {"run_by_all_failures", 0},
    {"missed_by_symptom", -0.5},
    {"ochiai_by_symptom", 0},
    {"rank_by_symptom", 0},
    {"missed_by_coverage", 0},
    {"ochiai_by_coverage", 0},
    {"rank_by_coverage", 0},
    {"missed_by_both", 0},
    {"ochiai_by_both", 0},
    {"rank_by_both", 0},
    {"run_by_unlike_failures", 0},
    {"function_size", 0},
    {"only_line", 0},
    {"next_line_skipped", 0},
    {"next_line_more_suspect", 0},
    {"last_line_run", 0},
    {"branch_depth", 0},
    {"function_suspicion", 0},
    {"innermost_frame", 0},
    {"on_trace", 0},
    {"function_on_trace", 0},
    {"just_before_frame", 0},
    {"function_in_test_name", 0},
    {"test_name_in_function", 0},
    {"module_in_suite_name", 0},
    {"function_in_message", 0},
    {"constructor", 0},
}};

LocatorWeights BuiltInLocatorWeights() {
  LocatorWeights weights;
  std::ranges::transform(kBuiltInLocatorWeights, weights.begin(), &NamedWeight::weight);
  return weights;
}

}  // namespace faultgrid
