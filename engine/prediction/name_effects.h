#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/evaluation/cross_validation.h"
#include "engine/learners/catalog.h"

namespace faultgrid {

// Whether `method` learns from the modules' names as well as from their metrics.
inline bool ReadsNames(const LearnerChoice& method) { return method.kind->name == "auto"; }

// Defects gather in some packages, and in modules of some roles such as `...Parser`. This holds how
// much riskier the modules with each trait of a name were than their metrics said.
class NameEffects {
 public:
  // `modules` names every row of `data`, and `model` was trained on `rows`. It looks at no others.
  static absl::StatusOr<NameEffects> Learn(const Model& model, const Dataset& data,
                                           std::span<const Row> rows,
                                           std::span<const std::string> modules);

  // What the name adds to the log odds of a defect.
  double LogOddsOf(absl::string_view module) const;
  double Adjust(double risk, absl::string_view module) const;

  // The trait that adds most, if the name adds enough to be worth a mention; otherwise empty.
  std::string RiskiestTrait(absl::string_view module) const;

  static auto Fields(auto& self) { return std::tie(self.effects_); }
  // Must hold before effects that were read from bytes are used.
  bool IsWhole() const;

 private:
  struct Effect {
    std::string trait;
    double log_odds = 0;

    static auto Fields(auto& self) { return std::tie(self.trait, self.log_odds); }
  };

  double EffectOf(const std::string& trait) const;

  // Sorted by trait.
  std::vector<Effect> effects_;
};

// CrossValidate, where each fold's model is joined by the effects of its training rows' names.
absl::StatusOr<OutOfFold> CrossValidateWithNames(const Dataset& data,
                                                 std::span<const std::string> modules,
                                                 const Learner& learner, const FoldOptions& options,
                                                 int first, int last);

}  // namespace faultgrid
