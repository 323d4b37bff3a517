#include "engine/localization/methods.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/localization/auto/locator.h"
#include "engine/localization/flitsr.h"
#include "engine/localization/formulas.h"
#include "engine/localization/parallel.h"
#include "engine/localization/pnn_rbf.h"
#include "engine/localization/rbf.h"

namespace faultgrid {
namespace {

Diagnosis ByAuto(const Spectrum& spectrum, const Clues& clues) {
  return LocateByWitnesses(spectrum, clues.triggers, clues.weights);
}

Diagnosis ByPnnRbf(const Spectrum& spectrum, const Clues& clues) {
  std::vector<FailureGroup> groups = clues.triggers;
  if (groups.empty()) {
    for (SuspectedFault& fault : ByAuto(spectrum, clues).faults) {
      groups.push_back(std::move(fault.failures));
    }
  }
  return LocateByPnnRbf(spectrum, groups);
}

Diagnosis ByRbf(const Spectrum& spectrum, const Clues& clues) {
  return LocateByRbf(spectrum, clues.triggers);
}

Diagnosis InParallel(const Spectrum& spectrum, const Clues& clues) {
  return LocateInParallel(spectrum,
                          clues.triggers.empty() ? GroupBySuspects(spectrum) : clues.triggers);
}

template <Diagnosis (*Locate)(const Spectrum&)>
Diagnosis WithoutClues(const Spectrum& spectrum, const Clues& /*clues*/) {
  return Locate(spectrum);
}

template <Formula Score>
Diagnosis ByFormula(const Spectrum& spectrum, const Clues& /*clues*/) {
  return {.scores = spectrum.PerLocation(ScoreBlocks(spectrum, Score))};
}

constexpr LocatorMethod kMethods[] = {
    {.name = "auto", .locate = ByAuto, .takes_triggers = true, .uses_weights = true},
    {.name = "pnn-rbf",
     .locate = ByPnnRbf,
     .takes_triggers = true,
     .uses_weights = true,
     .is_network = true},
    {.name = "rbf", .locate = ByRbf, .takes_triggers = true, .is_network = true},
    {.name = "parallel", .locate = InParallel, .takes_triggers = true},
    {.name = "flitsr", .locate = WithoutClues<LocateByFlitsr>},
    {.name = "flitsr-multi", .locate = WithoutClues<LocateByFlitsrRounds>},
    {.name = "ochiai", .locate = ByFormula<Ochiai>},
    {.name = "tarantula", .locate = ByFormula<Tarantula>},
    {.name = "dstar", .locate = ByFormula<DStar>},
    {.name = "op2", .locate = ByFormula<Op2>},
    {.name = "barinel", .locate = ByFormula<Barinel>},
};

}  // namespace

std::span<const LocatorMethod> LocatorMethods() { return kMethods; }

absl::StatusOr<const LocatorMethod*> FindLocatorMethod(absl::string_view name) {
  std::string known;
  for (const LocatorMethod& method : kMethods) {
    if (absl::EqualsIgnoreCase(name, method.name)) return &method;
    absl::StrAppend(&known, known.empty() ? "" : ", ", method.name);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("there is no method '", name, "'; the methods are ", known));
}

}  // namespace faultgrid
