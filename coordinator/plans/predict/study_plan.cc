#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/demands.h"
#include "coordinator/plans/predict/plans.h"
#include "coordinator/plans/predict/training_plan.h"
#include "coordinator/plans/study_figures.h"
#include "engine/prediction/next_release.h"
#include "protocol/algorithms.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

class Study {
 public:
  // The first of the methods is `auto`.
  Study(const v1::PredictStudySpec& spec, std::vector<LearnerChoice> methods, PlanContext& context)
      : spec_(spec), methods_(std::move(methods)), context_(context) {}

  void WithinTables(v1::StudyAnswer& answer) const {
    StudyFigures figures("within-table", answer);
    for (const v1::Training& training : spec_.tables()) {
      Assessments assessments;
      for (const LearnerChoice& method : methods_) {
        const TrainingPlan plan(training, method, spec_.folds(), context_);
        assessments.push_back(AssessFolds(training.table(), plan.NeedOutOfFold(), context_));
      }
      AddCase(training.table().info().name(), assessments, figures);
    }
    figures.Finish();
  }

  void OnNextReleases(v1::StudyAnswer& answer) const {
    StudyFigures figures("next-release", answer);
    for (const v1::ReleasePair& pair : spec_.pairs()) {
      const std::optional<v1::SignalWeights> weights = NeedWeights(&pair);
      if (!weights) continue;
      Assessments assessments;
      for (const LearnerChoice& method : methods_) {
        v1::RankTask rank;
        rank.set_skip_reasons(true);
        if (&method == &methods_.front()) *rank.mutable_weights() = *weights;
        const TrainingPlan plan(Earlier(pair), method, spec_.folds(), context_);
        assessments.push_back(
            AssessRanking(pair.later(), plan.NeedRanking(pair.later(), rank), context_));
      }
      AddCase(absl::StrCat(Earlier(pair).table().info().name(), ">", pair.later().info().name()),
              assessments, figures);
    }
    figures.Finish();
  }

  // The weights that all pairs together give, which is how the built-in ones were found.
  void AddWeights(v1::StudyAnswer& answer) const {
    const std::optional<v1::SignalWeights> weights = NeedWeights(nullptr);
    for (int i = 0; weights && i < weights->values_size(); ++i) {
      v1::StudyRow& row = *answer.add_details();
      row.set_set("all");
      row.set_protocol("weights");
      row.set_method("auto");
      row.set_measure(std::string(kSignalNames.at(i)));
      row.set_value(weights->values(i));
    }
  }

 private:
  // Per method.
  using Assessments = std::vector<std::optional<v1::Assessment>>;

  const v1::Training& Earlier(const v1::ReleasePair& pair) const {
    return spec_.tables()[pair.earlier()];
  }

  bool ShareFamily(const v1::ReleasePair& a, const v1::ReleasePair& b) const {
    const auto families = [&](const v1::ReleasePair& pair) {
      return std::array{Earlier(pair).table().info().family(), pair.later().info().family()};
    };
    const auto of_a = families(a);
    return std::ranges::find_first_of(of_a, families(b)) != of_a.end();
  }

  // Learned from the pairs of other families than that of `judged`.
  std::optional<v1::SignalWeights> NeedWeights(const v1::ReleasePair* judged) const {
    v1::Task task;
    task.set_algorithm(PredictAlgorithm(*methods_.front().kind));
    v1::FitWeightsTask& fit = *task.mutable_fit_weights();
    double seconds = 0;
    for (const v1::ReleasePair& pair : spec_.pairs()) {
      if (judged != nullptr && ShareFamily(*judged, pair)) continue;
      const TrainingPlan plan(Earlier(pair), methods_.front(), spec_.folds(), context_);
      v1::FitWeightsTask::Pair& added = *fit.add_pairs();
      *added.mutable_training() = plan.TrainTask();
      added.set_table(pair.later().info().blob());
      added.set_names(pair.later().names());
      added.set_outcomes(pair.later().outcomes());
      seconds += plan.TrainSeconds();
    }
    const auto result = context_.Need(
        task, seconds, "weighing the signals of a next release", [](const v1::TaskResult& one) {
          return one.weights().values_size() == std::ssize(kSignalNames);
        });
    return result ? std::optional(result->weights()) : std::nullopt;
  }

  // A case that lacks a method is left out, so that all means cover the same cases.
  void AddCase(const std::string& name, const Assessments& assessments,
               StudyFigures& figures) const {
    if (!std::ranges::all_of(assessments, [](const auto& one) { return one.has_value(); })) return;
    const v1::Assessment& first = *assessments.front();
    StudyFigures::Case one{name, {"all"}};
    if (std::min(first.defective_rows(), first.rows() - first.defective_rows()) >=
        kFewRowsOfClass) {
      one.sets.push_back(absl::StrCat("min-", kFewRowsOfClass, "-per-class"));
    }
    const auto add = [&](const std::string& method, const v1::OrderScores& scores) {
      if (scores.has_auc()) figures.Add(one, method, "auc", scores.auc().value());
      if (scores.has_balance()) figures.Add(one, method, "balance", scores.balance());
      if (scores.has_defects_found()) {
        figures.Add(one, method, "defects_found", scores.defects_found());
        figures.Add(one, method, "false_alarms", scores.false_alarms());
      }
      if (scores.has_popt()) figures.Add(one, method, "popt", scores.popt());
    };
    for (size_t i = 0; i < methods_.size(); ++i) add(methods_[i].Name(), assessments[i]->orders(0));
    for (int i = 1; i < first.orders_size(); ++i) {
      add(i == 1 ? "auto-per-line" : first.orders(i).order(), first.orders(i));
    }
  }

  const v1::PredictStudySpec& spec_;
  const std::vector<LearnerChoice> methods_;
  PlanContext& context_;
};

absl::Status CheckSpec(const v1::PredictStudySpec& spec, const PlanContext& context) {
  if (spec.tables().empty()) return absl::InvalidArgumentError("a study needs a table");
  RETURN_IF_ERROR(CheckFolds(spec.folds()));
  const double tasks = spec.tables_size() * (spec.folds().count() + 2.0) + spec.pairs_size() * 3.0;
  if (tasks * (spec.learners_size() + 1) > kMaxTasksPerJob ||
      spec.pairs_size() > kMaxReleasePairs) {
    return absl::InvalidArgumentError(absl::StrCat("a study may have up to ", kMaxTasksPerJob,
                                                   " tasks and ", kMaxReleasePairs, " pairs"));
  }
  for (const v1::Training& training : spec.tables()) {
    RETURN_IF_ERROR(CheckTraining(training, context));
  }
  for (const v1::ReleasePair& pair : spec.pairs()) {
    if (std::cmp_greater_equal(pair.earlier(), spec.tables_size()) ||
        pair.later().outcomes().empty()) {
      return absl::InvalidArgumentError("a pair needs an earlier table and the later's outcomes");
    }
    RETURN_IF_ERROR(CheckModuleTable(pair.later(), context));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PlanPredictStudy(const v1::PredictStudySpec& spec, PlanContext& context) {
  RETURN_IF_ERROR(CheckSpec(spec, context));
  ASSIGN_OR_RETURN(std::vector<LearnerChoice> methods,
                   ParseLearners("auto," + absl::StrJoin(spec.learners(), ",")));
  context.SetTitle(absl::StrCat("study of predict on ", Counted(spec.tables_size(), "table"),
                                " and ", Counted(spec.pairs_size(), "next release")));
  *context.answer().mutable_failures() = spec.unreadable_tables();
  v1::StudyAnswer& answer = *context.answer().mutable_study();

  const Study study(spec, std::move(methods), context);
  study.WithinTables(answer);
  answer.add_notes(
      "defects_found is the share of defects in the first 20% of the lines. It, popt, false_alarms "
      "and the baselines cover only the tables that have a size column.");
  if (spec.pairs().empty()) return absl::OkStatus();
  study.OnNextReleases(answer);
  study.AddWeights(answer);
  answer.add_notes(
      "On a next release, auto's weights are learned from the pairs of other families alone. Where "
      "there are none, it leaves history out.");
  return absl::OkStatus();
}

}  // namespace faultgrid
