#include "client/grid/json.h"

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/escaping.h"
#include "client/grid/sheets.h"

namespace faultgrid {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

template <typename Items, typename Convert>
Json ArrayOf(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json Text(const std::string& text) { return text; }

Json LearnerJson(const v1::LearnerInfo& learner) {
  return {{"name", learner.name()},
          {"version", learner.version()},
          {"settings",
           std::map<std::string, double>(learner.settings().begin(), learner.settings().end())}};
}

Json RepeatJson(const v1::Repeat& repeat) {
  return {{"seed", repeat.seed()},
          {"auc", repeat.scores().auc()},
          {"balance", repeat.scores().balance()}};
}

Json CellJson(const v1::Cell& cell) {
  return {{"learner", cell.learner()},
          {"auc", cell.scores().auc()},
          {"balance", cell.scores().balance()},
          {"auc_rank", cell.has_ranks() ? Json(cell.ranks().auc()) : Json()},
          {"balance_rank", cell.has_ranks() ? Json(cell.ranks().balance()) : Json()},
          {"cpu_seconds", cell.cpu_seconds()},
          {"repeats", ArrayOf(cell.repeats(), RepeatJson)}};
}

Json TableJson(const v1::MetaBaseRow& row) {
  Json values = Json::object();
  Json notes = Json::object();
  for (const v1::MetaFeature& feature : row.meta_features().values()) {
    values[feature.name()] = feature.value();
    if (!feature.note().empty()) notes[feature.name()] = feature.note();
  }
  const v1::TableInfo& table = row.table();
  return {{"name", table.name()},
          {"family", table.family()},
          {"content_hash", absl::BytesToHexString(table.blob())},
          {"rows", table.rows()},
          {"distinct_rows", table.distinct_rows()},
          {"defective_rows", table.defective_rows()},
          {"columns", table.columns()},
          {"notes", ArrayOf(table.notes(), Text)},
          {"meta_features", values},
          {"meta_feature_notes", notes},
          {"meta_features_cpu_seconds", row.meta_features_cpu_seconds()},
          {"scores", ArrayOf(row.cells(), CellJson)}};
}

Json StandingJson(const v1::Standing& standing) {
  return {{"learner", standing.learner()},
          {"mean_score", standing.mean_score()},
          {"mean_rank", standing.mean_rank()},
          {"wins", standing.wins()},
          {"beats", ArrayOf(standing.beats(), Text)}};
}

Json ComparisonJson(const v1::Comparison& comparison) {
  const Json friedman = {{"chi_squared", comparison.friedman().chi_squared()},
                         {"p_value", comparison.friedman().p_value()},
                         {"critical_difference", comparison.friedman().critical_difference()}};
  return {{"measure", comparison.measure()},
          {"tables", comparison.tables()},
          {"near_tie", comparison.near_tie()},
          {"friedman", comparison.has_friedman() ? friedman : Json()},
          {"standings", ArrayOf(comparison.standings(), StandingJson)}};
}

}  // namespace

void WriteGridJson(const v1::JobAnswer& answer, std::ostream& out) {
  const v1::MetaBase& base = answer.grid().meta_base();
  const Json document = {
      {"faultgrid_metabase", kFormat},
      {"folds", {{"rule", FoldRuleName(base.folds())}, {"count", base.folds().count()}}},
      {"seed", base.folds().seed()},
      {"repeats", base.repeats()},
      {"versions",
       {{"evaluation", base.evaluation_version()},
        {"meta_features", base.meta_features_version()}}},
      {"learners", ArrayOf(base.learners(), LearnerJson)},
      {"comparisons", ArrayOf(answer.grid().comparisons(), ComparisonJson)},
      {"tables", ArrayOf(base.rows(), TableJson)},
      {"failures", ArrayOf(answer.failures(), Text)}};
  out << document.dump(2) << "\n";
}

}  // namespace faultgrid
