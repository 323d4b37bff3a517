#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/demands.h"
#include "coordinator/plans/recommend/meta_learning.h"
#include "coordinator/plans/recommend/plans.h"
#include "coordinator/plans/recommend/racing.h"
#include "engine/recommendation/similarity.h"
#include "protocol/limits.h"
#include "protocol/meta_base.h"

namespace faultgrid {
namespace {

using Rows = std::vector<const v1::MetaBaseRow*>;

constexpr size_t kSimilarTables = 3;

// Lists the learners from the highest merit down. One that `is_tied` with the first of a group
// joins that group, and shares its rank.
template <typename IsTied>
v1::Recommendation InOrder(const v1::MetaBase& base, std::span<const double> merits,
                           IsTied is_tied) {
  std::vector<int> order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int learner) { return merits[learner]; });
  v1::Recommendation recommendation;
  for (size_t i = 0, first = 0; i < order.size(); ++i) {
    if (!is_tied(order[first], order[i])) first = i;
    v1::Place& place = *recommendation.add_places();
    place.set_learner(base.learners(order[i]).name());
    place.set_rank(first + 1);
  }
  return recommendation;
}

v1::Recommendation FromAdvice(const v1::MetaBase& base, const MetaLearner& method,
                              const Advice& advice) {
  const std::vector<double>& merits = advice.merits;
  v1::Recommendation recommendation =
      InOrder(base, merits, [&](int ahead, int other) { return merits[ahead] == merits[other]; });
  if (method.single_pick) recommendation.mutable_places()->DeleteSubrange(1, merits.size() - 1);
  return recommendation;
}

v1::Recommendation FromRace(const v1::MetaBase& base, std::vector<Expectation> expectations) {
  std::vector<double> scores(expectations.size());
  std::ranges::transform(expectations, scores.begin(), &Expectation::score);
  v1::Recommendation recommendation = InOrder(base, scores, [&](int ahead, int other) {
    return IsTied(expectations[ahead], expectations[other]);
  });
  std::ranges::stable_sort(expectations, std::greater(), &Expectation::score);
  for (int i = 0; i < recommendation.places_size(); ++i) {
    recommendation.mutable_places(i)->set_score(expectations[i].score);
    recommendation.mutable_places(i)->set_error(expectations[i].error);
  }
  return recommendation;
}

const std::string& BestLearner(const v1::MetaBaseRow& row, const Measure& measure) {
  const auto score = [&](const v1::Cell& cell) { return measure.Of(cell.scores()); };
  return std::ranges::max_element(row.cells(), {}, score)->learner();
}

// The last of the rows and examples is the new table.
void AddSimilarTables(const Rows& rows, std::span<const MetaExample> examples,
                      v1::RecommendAnswer& answer) {
  const Similarity similarity(examples.first(examples.size() - 1));
  const TableFeatures& features = examples.back().features;
  for (const auto& [table, distance] : similarity.Nearest(features, kSimilarTables)) {
    v1::SimilarTable& similar = *answer.add_similar_tables();
    similar.set_name(rows[table]->table().name());
    similar.set_family(rows[table]->table().family());
    similar.set_distance(distance);
    similar.set_best_by_auc(BestLearner(*rows[table], kMeasures[0]));
    similar.set_best_by_balance(BestLearner(*rows[table], kMeasures[1]));
  }
  std::vector<std::string> families;
  for (const v1::MetaBaseRow* row : rows) families.push_back(row->table().family());
  answer.set_unlike_all(similarity.IsUnlikeAll(features, families));
}

// The rows to learn from. The table's own scores would only be read back to the user.
Rows KnownRows(const v1::MetaBase& base, v1::RecommendAnswer& answer) {
  Rows rows = CompleteRows(base);
  if (const size_t incomplete = base.rows_size() - rows.size(); incomplete > 0) {
    answer.add_notes(absl::StrCat("Left out ", Counted(incomplete, "table"),
                                  " of the meta-base without a score of every learner."));
  }
  const auto is_itself = [&](const v1::MetaBaseRow* row) {
    return row->table().blob() == answer.table().blob();
  };
  if (!std::ranges::all_of(rows, is_itself) && std::erase_if(rows, is_itself) > 0) {
    answer.add_notes("The meta-base holds this very table, which was left out.");
  }
  answer.set_known_tables(rows.size());
  return rows;
}

void AddCaveats(const v1::MetaBase& base, v1::RecommendAnswer& answer) {
  const v1::TableInfo& table = answer.table();
  const uint32_t rare = std::min(table.defective_rows(), table.rows() - table.defective_rows());
  if (rare < kFewRowsOfClass) {
    answer.add_notes(absl::StrCat("With only ", rare,
                                  rare == table.defective_rows() ? " defective" : " clean",
                                  rare == 1 ? " row" : " rows", ", chance decides much of this."));
  }
  for (const v1::MetaFeature& feature : answer.meta_features().values()) {
    if (feature.note().empty()) continue;
    answer.add_notes(absl::StrCat("Meta-feature ", feature.name(), ": ", feature.note(), "."));
  }
  for (const v1::LearnerInfo& learner : base.learners()) {
    const auto& trials = answer.race().trials();
    if (answer.has_race() && std::ranges::count(trials, learner.name(), &v1::Trial::learner) == 0) {
      answer.add_notes(absl::StrCat(learner.name(), " cannot be run here, so its place rests on ",
                                    "the meta-base alone."));
    }
  }
}

absl::StatusOr<std::vector<const MetaLearner*>> ChosenMethods(const v1::RecommendSpec& spec) {
  std::vector<const MetaLearner*> methods;
  for (const std::string& name : spec.methods()) {
    ASSIGN_OR_RETURN(const MetaLearner* method, FindMetaLearner(name));
    if (std::ranges::count(methods, method) == 0) methods.push_back(method);
  }
  for (const MetaLearner& method : MetaLearners()) {
    if (spec.methods().empty()) methods.push_back(&method);
  }
  return methods;
}

}  // namespace

absl::Status PlanRecommend(const v1::RecommendSpec& spec, PlanContext& context) {
  RETURN_IF_ERROR(CheckLearnable(spec.table(), context));
  ASSIGN_OR_RETURN(const auto methods, ChosenMethods(spec));
  ASSIGN_OR_RETURN(const v1::MetaBase base,
                   spec.has_meta_base() ? spec.meta_base() : BuiltInMetaBase());
  RETURN_IF_ERROR(CheckMetaBase(base, "the meta-base"));
  context.SetTitle("learners for " + spec.table().name());
  v1::RecommendAnswer& answer = *context.answer().mutable_recommend();
  *answer.mutable_table() = spec.table();

  const MetaLearner* automatic = &MetaLearners().front();
  const bool races = std::ranges::count(methods, automatic) > 0;
  const auto described = NeedMetaFeatures(spec.table(), spec.seed(), context);
  if (!described) {
    if (races) NeedRace(spec.table(), base, std::nullopt, spec.seed(), context);
    return absl::OkStatus();
  }
  *answer.mutable_meta_features() = described->meta_features();
  v1::MetaBaseRow new_row;
  *new_row.mutable_meta_features() = described->meta_features();
  Rows rows = KnownRows(base, answer);
  const std::array held_out = {static_cast<uint32_t>(rows.size())};
  rows.push_back(&new_row);

  const PerMeasure<MetaLearning> learning = {MetaLearning(rows, kMeasures[0], context),
                                             MetaLearning(rows, kMeasures[1], context)};
  AddSimilarTables(rows, learning[0].examples(), answer);
  for (const MetaLearner* method : methods) {
    const auto by_auc = learning[0].Need(*method, held_out, spec.seed());
    const auto by_balance = learning[1].Need(*method, held_out, spec.seed());
    if (!by_auc || !by_balance) continue;
    const PerMeasure<Advice> advice = {by_auc->advices.front(), by_balance->advices.front()};
    std::optional<RaceResult> race;
    if (method == automatic) {
      race = NeedRace(spec.table(), base, advice, spec.seed(), context);
      if (!race) continue;
      *answer.mutable_race() = race->race;
    }
    for (size_t m = 0; m < kMeasures.size(); ++m) {
      v1::Recommendation& added = *answer.add_recommendations() =
          race ? FromRace(base, race->expectations[m]) : FromAdvice(base, *method, advice[m]);
      added.set_measure(kMeasures[m].name);
      added.set_method(std::string(method->name));
    }
  }
  std::ranges::stable_sort(*answer.mutable_recommendations(), {}, &v1::Recommendation::measure);
  AddCaveats(base, answer);
  return absl::OkStatus();
}

}  // namespace faultgrid
