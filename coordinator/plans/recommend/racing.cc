#include "coordinator/plans/recommend/racing.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "coordinator/plans/demands.h"
#include "protocol/algorithms.h"
#include "protocol/meta_base.h"

namespace faultgrid {
namespace {

constexpr double kSampleSecondsPerCell = 5e-8;

class Race {
 public:
  Race(const v1::TableInfo& table, const v1::MetaBase& base, uint64_t seed, PlanContext& context)
      : table_(table), base_(base), seed_(seed), context_(context) {
    std::vector<LearnerChoice> learners;
    for (int i = 0; i < base.learners_size(); ++i) {
      const absl::StatusOr<LearnerChoice> learner = ParseLearner(base.learners(i).name());
      if (!learner.ok() || base.learners(i).version() == kOutsideVersion) continue;
      learners.push_back(*learner);
      places_.push_back(i);
    }
    course_ = ChooseCourse(learners, ShapeOf(table));
  }

  std::optional<RaceResult> Run(const std::optional<PerMeasure<Advice>>& expected) {
    if (!NeedTrack()) return std::nullopt;
    const std::optional<v1::Race> first = NeedRound(FirstRoundRepeats(course_));
    if (!first || !expected) return std::nullopt;
    std::optional<v1::Race> last =
        NeedRound(FinalRepeats(course_, Contenders(Judge(*first, *expected))));
    if (!last) return std::nullopt;

    RaceResult result{Judge(*last, *expected), *std::move(last), sample_seconds_};
    for (const v1::Trial& trial : result.race.trials()) result.cpu_seconds += trial.cpu_seconds();
    return result;
  }

 private:
  // Finds the rows that the race is run on: the table, or a sample of it.
  bool NeedTrack() {
    track_ = table_;
    if (course_.shape.rows >= table_.rows()) return true;
    v1::Task task;
    task.set_algorithm(SampleRowsAlgorithm());
    task.mutable_sample_rows()->set_table(table_.blob());
    task.mutable_sample_rows()->set_rows(course_.shape.rows);
    task.mutable_sample_rows()->set_seed(seed_);
    const auto sample =
        context_.Need(task, kSampleSecondsPerCell * table_.rows() * table_.columns(),
                      "sampling " + table_.name());
    if (!sample) return false;
    track_.set_blob(sample->artifact());
    track_.set_rows(course_.shape.rows);
    track_.set_distinct_rows(course_.shape.distinct_rows);
    sample_seconds_ = sample->cpu_seconds();
    return true;
  }

  std::optional<v1::Race> NeedRound(const std::vector<int>& repeats) {
    v1::Race race;
    race.set_rows(track_.rows());
    race.set_folds(course_.folds);
    for (size_t i = 0; i < repeats.size(); ++i) {
      v1::Folds folds;
      folds.set_rule(v1::FOLD_RULE_GROUPED);
      folds.set_count(course_.folds);
      // A grid's seeds count up from the user's, so these are never a grid's folds.
      folds.set_seed(SeedOfPart(seed_, 0));
      const auto cell = NeedCell(track_, course_.runners[i], folds, repeats[i], context_);
      if (!cell) continue;
      v1::Trial& trial = *race.add_trials();
      trial.set_learner(base_.learners(places_[i]).name());
      trial.set_ran_as(cell->learner());
      trial.set_repeats(repeats[i]);
      *trial.mutable_scores() = cell->scores();
      trial.set_cpu_seconds(cell->cpu_seconds());
    }
    if (std::cmp_less(race.trials_size(), repeats.size())) return std::nullopt;
    return race;
  }

  PerMeasure<std::vector<Expectation>> Judge(const v1::Race& race,
                                             const PerMeasure<Advice>& expected) const {
    const size_t rare = std::min(table_.defective_rows(), table_.rows() - table_.defective_rows());
    PerMeasure<std::vector<Expectation>> expectations;
    for (size_t m = 0; m < kMeasures.size(); ++m) {
      std::vector<Evidence> evidence(base_.learners_size());
      for (int i = 0; i < race.trials_size(); ++i) {
        evidence[places_[i]] = {.repeats = static_cast<int>(race.trials(i).repeats()),
                                .mean_score = kMeasures[m].Of(race.trials(i).scores())};
      }
      expectations[m] = Weigh(expected[m], evidence, course_, ShapeOf(table_), rare);
    }
    return expectations;
  }

  // Per runner. A learner that leads by far has nothing left to show.
  std::vector<bool> Contenders(const PerMeasure<std::vector<Expectation>>& standings) const {
    std::vector<bool> contenders(places_.size());
    for (const std::vector<Expectation>& standing : standings) {
      const Expectation leader = std::ranges::max(standing, {}, &Expectation::score);
      const auto is_close = [&](const Expectation& one) { return MayOvertake(leader, one); };
      if (std::ranges::count_if(standing, is_close) < 2) continue;
      for (size_t i = 0; i < places_.size(); ++i) {
        if (is_close(standing[places_[i]])) contenders[i] = true;
      }
    }
    return contenders;
  }

  const v1::TableInfo& table_;
  const v1::MetaBase& base_;
  const uint64_t seed_;
  PlanContext& context_;
  Course course_;
  // Per runner, its place among the learners of the meta-base.
  std::vector<int> places_;
  v1::TableInfo track_;
  double sample_seconds_ = 0;
};

}  // namespace

std::optional<RaceResult> NeedRace(const v1::TableInfo& table, const v1::MetaBase& base,
                                   const std::optional<PerMeasure<Advice>>& expected, uint64_t seed,
                                   PlanContext& context) {
  return Race(table, base, seed, context).Run(expected);
}

}  // namespace faultgrid
