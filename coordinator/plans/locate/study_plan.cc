#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/locate/plans.h"
#include "coordinator/plans/study_figures.h"
#include "engine/localization/measures.h"
#include "protocol/algorithms.h"

namespace faultgrid {
namespace {

using Case = v1::LocateStudySpec::Case;
using Methods = std::vector<const LocatorMethod*>;
// By the program that they were not fitted to.
using Fits = std::map<std::string, v1::LocatorFit>;

// With fewer, too little is left to learn from.
constexpr size_t kMinPrograms = 3;
// Every ranking is compared with those of the paper's method and its closest baseline.
constexpr std::array<absl::string_view, 2> kPaperMethods = {"pnn-rbf", "rbf"};

bool HasTriggers(const Case& one) {
  return std::ranges::none_of(one.faults(), [](auto& fault) { return fault.failures().empty(); });
}

// In a set's mean of such a measure, each fault counts once, and not each case.
bool IsMeanOverFaults(const std::string& measure) {
  constexpr std::array kMeasures = {"xi", "beta", "top5", "top10", "own_xi", "grouping"};
  return std::ranges::find(kMeasures, measure) != kMeasures.end();
}

absl::Status CheckCase(const Case& one, const PlanContext& context) {
  if (one.faults().empty() || std::cmp_greater(one.faults_size(), kMaxFaults) ||
      std::ranges::any_of(one.faults(), [](auto& fault) { return fault.locations().empty(); })) {
    return absl::InvalidArgumentError(
        absl::StrCat("the case ", one.name(), " must have 1 to 100 faults, each with a location"));
  }
  return context.RequireBlob(one.run().spectrum());
}

// Nothing until all lessons are drawn.
std::optional<std::map<std::string, v1::FitLocatorTask::Program>> NeedLessons(
    const v1::LocateStudySpec& spec, PlanContext& context) {
  std::map<std::string, v1::FitLocatorTask::Program> programs;
  for (const Case& one : spec.cases()) {
    v1::Task task;
    task.set_algorithm(LocateAlgorithm());
    task.mutable_draw_lessons()->set_spectrum(one.run().spectrum());
    *task.mutable_draw_lessons()->mutable_faults() = one.faults();
    const auto result = context.Need(task, LocateSeconds(LocatorMethods().front(), one.run()),
                                     "learning from " + one.name());
    v1::FitLocatorTask::Program& program = programs[one.program()];
    if (result && !result->artifact().empty()) program.add_cases(result->artifact());
  }
  return context.IsWaiting() ? std::nullopt : std::optional(std::move(programs));
}

// Also reports the weights that fit all programs.
Fits NeedFits(const v1::LocateStudySpec& spec, PlanContext& context, v1::StudyAnswer& answer) {
  const auto programs = NeedLessons(spec, context);
  if (!programs) return {};
  const auto fit_without = [&](const std::string* held_out) {
    v1::Task task;
    task.set_algorithm(LocateAlgorithm());
    for (const auto& [name, lessons] : *programs) {
      if (&name != held_out) *task.mutable_fit_locator()->add_programs() = lessons;
    }
    return context.Need(task, 2e-3 * spec.cases_size(), "fitting the weights of auto");
  };
  Fits fits;
  for (const auto& [name, lessons] : *programs) {
    if (const auto result = fit_without(&name)) fits[name] = result->locator_fit();
  }
  const auto all = fit_without(nullptr);
  for (size_t i = 0; all && all->locator_fit().weights_size() == kSignalCount && i < kSignalCount;
       ++i) {
    v1::StudyRow& row = *answer.add_details();
    row.set_set("weights");
    row.set_protocol("all-programs");
    row.set_method(kBuiltInLocatorWeights[i].signal);
    row.set_measure("weight");
    row.set_value(all->locator_fit().weights(i));
  }
  return fits;
}

// One protocol of the study.
class Trial {
 public:
  // Without `fits`, the weights are the built-in ones.
  Trial(bool with_triggers, Methods methods, const std::optional<Fits>& fits, PlanContext& context)
      : with_triggers_(with_triggers),
        methods_(std::move(methods)),
        fits_(fits),
        context_(context),
        figures_(with_triggers ? "with-triggers" : "without-triggers",
                 *context.answer().mutable_study()) {}

  void Add(const Case& one, std::vector<std::string> sets) {
    const StudyFigures::Case labels = {absl::StrCat(one.program(), "/", one.name()),
                                       std::move(sets)};
    std::map<absl::string_view, v1::LocatorVerdict> verdicts;
    for (const LocatorMethod* method : methods_) {
      const std::optional<v1::TaskResult> result = Judge(one, *method);
      if (!result) continue;
      for (const auto& measure : (verdicts[method->name] = result->locator_verdict()).measures()) {
        const int weight = IsMeanOverFaults(measure.name()) ? one.faults_size() : 1;
        figures_.Add(labels, method->name, measure.name(), measure.value(), weight);
      }
    }
    for (const absl::string_view model : kPaperMethods) {
      if (!verdicts.contains(model)) continue;
      for (const auto& [method, verdict] : verdicts) {
        figures_.Add(labels, std::string(method), absl::StrCat("like_", model),
                     RankingSimilarity(verdict.head(), verdicts[model].head()));
      }
    }
  }

  void Finish() { figures_.Finish(); }

 private:
  std::optional<v1::TaskResult> Judge(const Case& one, const LocatorMethod& method) {
    v1::Task task;
    task.set_algorithm(LocateAlgorithm());
    v1::JudgeLocatorTask& judge = *task.mutable_judge_locator();
    judge.set_spectrum(one.run().spectrum());
    judge.set_method(method.name);
    *judge.mutable_faults() = one.faults();
    judge.set_with_triggers(with_triggers_);
    if (method.uses_weights && fits_) {
      if (!fits_->contains(one.program())) return std::nullopt;
      *judge.mutable_fit() = fits_->at(one.program());
    }
    return context_.Need(task, LocateSeconds(method, one.run()),
                         absl::StrCat(method.name, " on ", one.name()));
  }

  const bool with_triggers_;
  const Methods methods_;
  const std::optional<Fits>& fits_;
  PlanContext& context_;
  StudyFigures figures_;
};

}  // namespace

absl::Status PlanLocateStudy(const v1::LocateStudySpec& spec, PlanContext& context) {
  Methods methods;
  for (const std::string& name : spec.methods()) {
    ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(name));
    if (std::ranges::find(methods, method) == methods.end()) methods.push_back(method);
  }
  if (methods.empty() || spec.cases().empty()) {
    return absl::InvalidArgumentError("a study needs a method and a case");
  }
  std::map<std::string, int> programs;
  std::vector<const Case*> cases;
  for (const Case& one : spec.cases()) {
    RETURN_IF_ERROR(CheckCase(one, context));
    programs[one.program()] += HasTriggers(one) ? 1 : 0;
    cases.push_back(&one);
  }
  context.SetTitle(absl::StrCat("study of ", Counted(methods.size(), "method"),
                                " of localization on ", Counted(cases.size(), "case")));

  v1::StudyAnswer& answer = *context.answer().mutable_study();
  std::optional<Fits> fits;
  if (std::ranges::any_of(methods, &LocatorMethod::uses_weights)) {
    std::erase_if(programs, [](const auto& program) { return program.second == 0; });
    if (!spec.built_in_weights() && programs.size() >= kMinPrograms) {
      fits = NeedFits(spec, context, answer);
    }
    answer.add_notes(fits ? "For each program, the weights of auto were fitted to the others only."
                          : "auto has its built-in weights, so its figures are too good on any "
                            "program that those were fitted to.");
  }

  std::ranges::stable_sort(cases, {}, [](const Case* one) { return one->faults_size(); });
  Trial unaided(/*with_triggers=*/false, methods, fits, context);
  for (const Case* one : cases) {
    const int faults = one->faults_size();
    unaided.Add(*one, {absl::StrCat(one->language(), faults == 1 ? "-single" : "-multi"),
                       absl::StrCat("faults-", faults)});
  }
  unaided.Finish();

  // The paper's comparison, in its setting: by program, and told the triggers.
  const auto is_papers = [](const LocatorMethod* one) { return one->name == kPaperMethods[0]; };
  if (std::ranges::none_of(methods, is_papers)) return absl::OkStatus();
  std::erase_if(methods, [](const LocatorMethod* one) { return !one->takes_triggers; });
  Trial aided(/*with_triggers=*/true, methods, fits, context);
  for (const Case* one : cases) {
    if (!HasTriggers(*one)) continue;
    aided.Add(*one, one->faults_size() == 1
                        ? std::vector<std::string>{"single"}
                        : std::vector<std::string>{"multi", one->program() + "-multi"});
  }
  aided.Finish();
  return absl::OkStatus();
}

}  // namespace faultgrid
