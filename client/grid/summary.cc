#include "client/grid/summary.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"
#include "client/grid/sheets.h"
#include "formats/output/sheet.h"

namespace faultgrid {
namespace {

std::string Heading(const v1::MetaBase& base, const v1::Comparison& comparison) {
  std::string tables = Counted(comparison.tables(), "table");
  if (base.rows_size() == 1) {
    const v1::TableInfo& table = base.rows(0).table();
    tables =
        absl::StrCat(Printable(table.name()), " (", table.rows(), " rows, ", table.defective_rows(),
                     " defective, ", Counted(table.columns(), "metric"), ")");
  } else if (std::cmp_less(comparison.tables(), base.rows_size())) {
    tables = absl::StrCat("the ", comparison.tables(), " complete tables of ", base.rows_size());
  }
  return absl::StrCat(Counted(base.learners_size(), "learner"), " on ", tables, ", ",
                      base.repeats() > 1 ? absl::StrCat(base.repeats(), " × ") : "",
                      base.folds().count(), " ", FoldRuleName(base.folds()), " folds, seed ",
                      base.folds().seed());
}

Sheet StandingSheet(const v1::Comparison& comparison, const std::string& measure) {
  Sheet sheet{.columns = {{"learner"}, {"mean " + measure}, {"mean rank", 2}, {"wins"}}};
  if (comparison.has_friedman()) sheet.columns.push_back({"really better than"});
  for (const v1::Standing& standing : comparison.standings()) {
    sheet.rows.push_back({standing.learner(), standing.mean_score(), standing.mean_rank(),
                          int64_t{standing.wins()}, absl::StrJoin(standing.beats(), ", ")});
    sheet.rows.back().resize(sheet.columns.size());
  }
  return sheet;
}

std::string OneTableVerdict(const v1::Comparison& comparison) {
  std::vector<std::string> winners;
  for (const v1::Standing& standing : comparison.standings()) {
    if (standing.wins() > 0) winners.push_back(standing.learner());
  }
  return absl::StrCat(
      winners.size() > 1 ? "Tied for best: " : "Best: ", absl::StrJoin(winners, ", "),
      ". One table cannot show that a difference is real.\n");
}

std::string FriedmanVerdict(const v1::Comparison& comparison) {
  const v1::FriedmanTest& test = comparison.friedman();
  const std::string friedman = absl::StrFormat(
      "Friedman test: χ² = %.1f, p %s.", test.chi_squared(),
      test.p_value() < 0.001 ? "< 0.001" : absl::StrFormat("= %.3f", test.p_value()));
  const v1::Standing& best = comparison.standings(0);
  if (best.beats().empty()) {
    return friedman + " These tables show no two learners to differ by more than chance.\n";
  }
  std::vector<std::string> rivals;
  for (const v1::Standing& other : comparison.standings()) {
    if (&other != &best && std::ranges::count(best.beats(), other.learner()) == 0) {
      rivals.push_back(other.learner());
    }
  }
  return absl::StrFormat(
      "%s Mean ranks over %.2f apart differ for real (Nemenyi, 5%%).\nBest: %s%s.\n", friedman,
      test.critical_difference(), best.learner(),
      rivals.empty() ? "" : ", in a statistical tie with " + absl::StrJoin(rivals, ", "));
}

}  // namespace

void WriteSummary(const v1::GridAnswer& answer, std::ostream& out) {
  if (answer.comparisons().empty()) {
    out << "No table has the scores of all learners. These are the finished cells:\n\n";
    WriteSheet(CellSheet(answer.meta_base()), SheetFormat::kTable, out);
    return;
  }
  out << Heading(answer.meta_base(), answer.comparisons(0)) << "\n";
  for (const v1::Comparison& comparison : answer.comparisons()) {
    out << "\n";
    WriteSheet(StandingSheet(comparison, comparison.measure() == "auc" ? "AUC" : "Balance"),
               SheetFormat::kTable, out);
    if (comparison.standings_size() < 2) continue;
    out << (comparison.has_friedman() ? FriedmanVerdict(comparison) : OneTableVerdict(comparison));
  }
  out << "\nA learner wins a table if it is within " << answer.comparisons(0).near_tie()
      << " of the best. `--format tsv` lists every score.\n";
}

}  // namespace faultgrid
