#include <algorithm>

#include "engine/localization/auto/weights.h"

namespace faultgrid {

// In the order of LocatorSignal. `faultgrid study locate --details` prints them, under the set
// "weights".
const std::array<NamedWeight, kSignalCount> kBuiltInLocatorWeights = {{
    {"passing_share", -0.674},
    {"failing_share", -0.051},
    {"ochiai", -0.384},
    {"never_passes", -0.428},
    {"run_by_all_failures", 0.157},
    {"missed_by_symptom", -0.733},
    {"ochiai_by_symptom", -0.830},
    {"rank_by_symptom", -0.410},
    {"missed_by_coverage", 0.021},
    {"ochiai_by_coverage", -0.537},
    {"rank_by_coverage", -0.139},
    {"missed_by_both", -0.006},
    {"ochiai_by_both", -0.703},
    {"rank_by_both", -0.208},
    {"run_by_unlike_failures", 0.875},
    {"function_size", 0.050},
    {"only_line", -0.803},
    {"next_line_skipped", -0.295},
    {"next_line_more_suspect", 0.918},
    {"last_line_run", -0.585},
    {"branch_depth", -0.394},
    {"function_suspicion", 0.670},
    {"innermost_frame", 0.515},
    {"on_trace", 0.637},
    {"function_on_trace", 0.745},
    {"just_before_frame", 0.947},
    {"function_in_test_name", 0.811},
    {"test_name_in_function", 0.340},
    {"module_in_suite_name", 1.133},
    {"function_in_message", 0.112},
    {"constructor", -0.410},
}};

LocatorWeights BuiltInLocatorWeights() {
  LocatorWeights weights;
  std::ranges::transform(kBuiltInLocatorWeights, weights.begin(), &NamedWeight::weight);
  return weights;
}

}  // namespace faultgrid
