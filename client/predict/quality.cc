#include "client/predict/quality.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/grid/sheets.h"

namespace faultgrid {
namespace {

Cell IfSet(bool is_set, double value) { return is_set ? Cell(value) : Cell(); }

std::string Describe(const std::string& order) {
  if (order == "risk-per-line") return "risk per line";
  if (order == "ManualDown") return "largest first (ManualDown)";
  if (order == "ManualUp") return "smallest first (ManualUp)";
  if (order == "ONE") return "largest first but the top 20% (ONE)";
  return order;
}

Sheet OrderSheet(const v1::Assessment& assessment) {
  Sheet sheet{.columns = {{"order"},
                          {"AUC"},
                          {"95% interval"},
                          {"Balance"},
                          {"defects in 20% of lines", 2},
                          {"Popt", 2},
                          {"false alarms first", 1}}};
  if (assessment.orders_size() == 1) sheet.columns.resize(4);
  for (const v1::OrderScores& scores : assessment.orders()) {
    const v1::Estimate& auc = scores.auc();
    sheet.rows.push_back(
        {Describe(scores.order()), IfSet(scores.has_auc(), auc.value()),
         auc.has_low() ? Cell(absl::StrFormat("%.2f to %.2f", auc.low(), auc.high())) : Cell(),
         IfSet(scores.has_balance(), scores.balance()),
         IfSet(scores.has_defects_found(), scores.defects_found()),
         IfSet(scores.has_popt(), scores.popt()),
         IfSet(scores.has_false_alarms(), scores.false_alarms())});
    sheet.rows.back().resize(sheet.columns.size());
  }
  return sheet;
}

// Holds the risks against the best of the baselines.
void AddVerdict(const v1::Assessment& assessment, Report& report) {
  if (assessment.orders().empty() || assessment.is_in_sample()) return;
  const v1::Estimate& auc = assessment.orders(0).auc();
  if (auc.has_low() && auc.low() <= 0.5) report.Line("The risks may be no better than chance.");
  const v1::OrderScores* rival = nullptr;
  for (const v1::OrderScores& scores : assessment.orders()) {
    if (!scores.lead_of_risk().has_low()) continue;
    if (rival == nullptr || scores.auc().value() > rival->auc().value()) rival = &scores;
  }
  if (rival == nullptr) return;
  const v1::Estimate& lead = rival->lead_of_risk();
  const char* outcome = lead.low() > 0    ? "beat"
                        : lead.high() < 0 ? "lose to"
                                          : "cannot be told apart from";
  report.Line(absl::StrFormat("The risks %s size alone: AUC %+.3f (%+.3f to %+.3f) against %s.",
                              outcome, lead.value(), lead.low(), lead.high(), rival->order()));
}

void AddAssessment(const std::string& heading, const v1::Assessment& assessment, Report& report) {
  report.Part(absl::StrCat(heading, " (", assessment.rows(), " labelled rows, ",
                           assessment.defective_rows(), " defective):"));
  report.Table(OrderSheet(assessment));
  AddVerdict(assessment, report);
  for (const std::string& note : assessment.notes()) report.Line(note);
}

}  // namespace

void ReportQuality(const v1::PredictAnswer& answer, Report& report) {
  const v1::Training& training = answer.model().training();
  if (answer.model().has_quality()) {
    AddAssessment(
        absl::StrCat(training.method(), " in ", training.folds().count(), " ",
                     FoldRuleName(training.folds()), " folds of ", training.table().info().name()),
        answer.model().quality(), report);
  }
  if (answer.has_reached()) {
    AddAssessment("What it reached on " + answer.target().info().name(), answer.reached(), report);
  }
  if (!training.has_size_column()) {
    report.Part(
        "No metric is called like lines of code. Name one with --size to compare with size.");
  }
}

}  // namespace faultgrid
