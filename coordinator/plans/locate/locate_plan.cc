#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/locate/plans.h"
#include "engine/localization/network_samples.h"
#include "protocol/algorithms.h"

namespace faultgrid {

double LocateSeconds(const LocatorMethod& method, const v1::RunInfo& run) {
  const double samples = std::min<double>(run.passed(), kMaxSamplesOfAKind) +
                         std::min<double>(run.failed(), kMaxSamplesOfAKind);
  const double networks = method.is_network ? 2e-10 * samples * samples * samples : 0;
  return networks + run.locations() * (1e-6 + (method.uses_weights ? 2e-8 * run.failed() : 0));
}

absl::Status PlanLocate(const v1::LocateSpec& spec, PlanContext& context) {
  ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(spec.method()));
  RETURN_IF_ERROR(context.RequireBlob(spec.run().spectrum()));
  if (std::cmp_greater(spec.triggers_size(), kMaxFaults)) {
    return absl::InvalidArgumentError("the triggers pass the limit of 100 faults");
  }
  context.SetTitle(absl::StrCat("faults behind ", Counted(spec.run().failed(), "failure"), " by ",
                                method->name));

  v1::Task task;
  task.set_algorithm(LocateAlgorithm());
  v1::LocateTask& locate = *task.mutable_locate();
  locate.set_spectrum(spec.run().spectrum());
  locate.set_method(method->name);
  locate.set_granularity(spec.granularity());
  *locate.mutable_triggers() = spec.triggers();

  v1::LocateAnswer& answer = *context.answer().mutable_locate();
  *answer.mutable_spec() = spec;
  const auto result = context.Need(task, LocateSeconds(*method, spec.run()), method->name);
  if (result) answer.set_ranking(result->artifact());
  return absl::OkStatus();
}

}  // namespace faultgrid
