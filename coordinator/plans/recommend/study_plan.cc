#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/grid_plan.h"
#include "coordinator/plans/recommend/meta_learning.h"
#include "coordinator/plans/recommend/plans.h"
#include "coordinator/plans/recommend/racing.h"
#include "coordinator/plans/study_figures.h"
#include "engine/statistics/ranks.h"
#include "protocol/limits.h"
#include "protocol/meta_base.h"

namespace faultgrid {
namespace {

using Rows = std::vector<const v1::MetaBaseRow*>;
// Indexes of the tables that are held out together.
using Group = std::vector<uint32_t>;

constexpr int kRandomRankings = 30;

// Judges advice on one table, under one measure, by the scores that the learners reached.
class Judge {
 public:
  Judge(const v1::MetaBaseRow& row, const Measure& measure, StudyFigures& figures)
      : case_{row.table().name(), {"all"}},
        measure_(measure),
        scores_(measure.ScoresOf(row)),
        figures_(figures) {}

  void Ranking(const std::string& method, std::span<const double> merits) {
    Add(method, "spearman", Correlation(merits));
    Pick(method, merits);
  }

  void Pick(const std::string& method, std::span<const double> merits) {
    Pick(method, static_cast<size_t>(std::ranges::max_element(merits) - merits.begin()));
  }

  // The pick is ranked in a field that also holds the learner which it picked, as in the thesis.
  void Pick(const std::string& method, size_t learner) {
    std::vector<double> field = scores_;
    field.push_back(scores_[learner]);
    Add(method, "pick_rank", RanksFromBest(field).back());
    Add(method, "regret", std::ranges::max(scores_) - scores_[learner]);
  }

  void RandomRankings(Random& random) {
    std::vector<double> merits(scores_.size());
    std::iota(merits.begin(), merits.end(), 0);
    double mean = 0;
    for (int i = 0; i < kRandomRankings; ++i) {
      random.Shuffle(merits);
      mean += Correlation(merits) / kRandomRankings;
    }
    Add("random", "spearman", mean);
  }

 private:
  double Correlation(std::span<const double> merits) const {
    return Spearman(RanksFromBest(merits), RanksFromBest(scores_));
  }

  void Add(const std::string& method, const char* figure, double value) {
    figures_.Add(case_, method, absl::StrCat(measure_.name, "_", figure), value);
  }

  const StudyFigures::Case case_;
  const Measure& measure_;
  const std::vector<double> scores_;
  StudyFigures& figures_;
};

class Study {
 public:
  Study(const v1::RecommendStudySpec& spec, const v1::MetaBase& base, PlanContext& context)
      : spec_(spec),
        base_(base),
        rows_(CompleteRows(base)),
        context_(context),
        learning_{MetaLearning(rows_, kMeasures[0], context),
                  MetaLearning(rows_, kMeasures[1], context)} {}

  // Holds out the tables that have one `key` together. False if they all have the same.
  bool Run(const std::string& protocol, const std::string& (v1::TableInfo::*key)() const,
           v1::StudyAnswer& answer) {
    std::map<std::string, Group> groups;
    for (uint32_t i = 0; i < rows_.size(); ++i) groups[(rows_[i]->table().*key)()].push_back(i);
    if (groups.size() < 2) return false;

    StudyFigures figures(protocol, answer);
    auto_seconds_ = grid_seconds_ = 0;
    for (const auto& [name, group] : groups) {
      if (spec_.has_grid()) JudgeAuto(group, figures);
      for (size_t m = 0; m < kMeasures.size(); ++m) {
        JudgeMetaLearners(group, m, figures);
        JudgeBaselines(group, m, figures);
      }
    }
    if (grid_seconds_ > 0) {
      figures.Add({"total", {"all"}}, "auto", "cpu_share", auto_seconds_ / grid_seconds_);
    }
    figures.Finish();
    return true;
  }

 private:
  void JudgeAuto(const Group& group, StudyFigures& figures) {
    const auto by_auc = learning_[0].Need(MetaLearners().front(), group, spec_.seed());
    const auto by_balance = learning_[1].Need(MetaLearners().front(), group, spec_.seed());
    if (!by_auc || !by_balance) return;
    for (size_t i = 0; i < group.size(); ++i) {
      const v1::MetaBaseRow& row = *rows_[group[i]];
      const PerMeasure<Advice> expected = {by_auc->advices[i], by_balance->advices[i]};
      const auto race = NeedRace(row.table(), base_, expected, spec_.seed(), context_);
      if (!race) continue;
      for (size_t m = 0; m < kMeasures.size(); ++m) {
        std::vector<double> scores(race->expectations[m].size());
        std::ranges::transform(race->expectations[m], scores.begin(), &Expectation::score);
        Judge(row, kMeasures[m], figures).Ranking("auto", scores);
      }
      auto_seconds_ += row.meta_features_cpu_seconds() + by_auc->cpu_seconds +
                       by_balance->cpu_seconds + race->cpu_seconds;
      // A grid without repeats is the yardstick.
      for (const v1::Cell& cell : row.cells())
        grid_seconds_ += cell.cpu_seconds() / base_.repeats();
    }
  }

  void JudgeMetaLearners(const Group& group, size_t m, StudyFigures& figures) const {
    for (const MetaLearner& method : MetaLearners().subspan(1)) {
      const auto result = learning_[m].Need(method, group, spec_.seed());
      for (size_t i = 0; result && i < group.size(); ++i) {
        Judge judge(*rows_[group[i]], kMeasures[m], figures);
        if (method.single_pick) {
          judge.Pick(std::string(method.name), result->advices[i].merits);
        } else {
          judge.Ranking(std::string(method.name), result->advices[i].merits);
        }
      }
    }
  }

  void JudgeBaselines(const Group& group, size_t m, StudyFigures& figures) const {
    std::vector<MetaExample> known;
    for (uint32_t i = 0; i < rows_.size(); ++i) {
      if (std::ranges::binary_search(group, i)) continue;
      known.push_back({.scores = learning_[m].examples()[i].scores});
    }
    const std::vector<double> mean_rank = MeanRankMerits(known);
    const std::vector<double> most_frequent = MostFrequentMerits(known);
    for (const uint32_t table : group) {
      Judge judge(*rows_[table], kMeasures[m], figures);
      judge.Ranking("mean-rank", mean_rank);
      judge.Ranking("most-frequent", most_frequent);
      Random random(SeedOfPart(spec_.seed(), table));
      judge.RandomRankings(random);
      for (int learner = 0; learner < base_.learners_size(); ++learner) {
        judge.Pick("always-" + base_.learners(learner).name(), learner);
      }
    }
  }

  const v1::RecommendStudySpec& spec_;
  const v1::MetaBase& base_;
  const Rows rows_;
  PlanContext& context_;
  const PerMeasure<MetaLearning> learning_;
  double auto_seconds_ = 0;
  double grid_seconds_ = 0;
};

absl::StatusOr<v1::MetaBase> Benchmark(const v1::RecommendStudySpec& spec, PlanContext& context) {
  if (spec.has_grid()) return NeedMetaBase(spec.grid(), context);
  return spec.has_meta_base() ? spec.meta_base() : BuiltInMetaBase();
}

}  // namespace

absl::Status PlanRecommendStudy(const v1::RecommendStudySpec& spec, PlanContext& context) {
  ASSIGN_OR_RETURN(const v1::MetaBase base, Benchmark(spec, context));
  context.SetTitle("study of recommend on " + Counted(base.rows_size(), "table"));
  v1::StudyAnswer& answer = *context.answer().mutable_study();
  if (base.rows_size() < kMinMetaBaseTables || base.learners_size() < 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("a study of recommend needs ", kMinMetaBaseTables, " tables and 2 learners"));
  }
  if (context.IsWaiting()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckMetaBase(base, "the meta-base"));

  Study study(spec, base, context);
  if (!study.Run("leave-one-family-out", &v1::TableInfo::family, answer)) {
    answer.add_notes("All tables are of one family, so no family can be left out.");
  }
  study.Run("leave-one-table-out", &v1::TableInfo::name, answer);
  answer.add_notes(
      "pick_rank is the first choice's rank beside all learners, at best 1.5. regret is the score "
      "that it loses to the best learner.");
  answer.add_notes(spec.has_grid()
                       ? "cpu_share is auto's CPU time over that of the grid on the same tables."
                       : "auto races on the tables themselves; name their folder to include it.");
  return absl::OkStatus();
}

}  // namespace faultgrid
