#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/evaluation/measures.h"
#include "engine/prediction/effort.h"
#include "engine/prediction/size.h"
#include "engine/statistics/auc_interval.h"
#include "protocol/limits.h"
#include "worker/tasks/predict_tasks.h"

namespace faultgrid {
namespace {

constexpr double kInSampleShare = 0.9;

// The rows that have a label.
struct Judged {
  std::vector<double> risks;
  // 1 for a flagged row, and 0 for the others.
  std::vector<double> flags;
  std::vector<int> labels;
  std::vector<double> defects;
  // Empty if unknown.
  std::vector<double> sizes;
  // Of all ranked rows.
  double trained_share = 0;

  // False if there is no such row.
  bool Add(int row, double risk, bool flagged, const v1::Outcomes& outcomes) {
    if (row < 0 || row >= outcomes.defects_size()) return false;
    if (IsMissing(outcomes.defects(row))) return true;
    risks.push_back(risk);
    flags.push_back(flagged ? 1 : 0);
    labels.push_back(outcomes.defects(row) > 0 ? kDefective : kClean);
    defects.push_back(outcomes.defects(row));
    if (outcomes.sizes_size() == outcomes.defects_size()) sizes.push_back(outcomes.sizes(row));
    return true;
  }
};

absl::StatusOr<Judged> ReadRows(const v1::AssessTask& task, const Inputs& inputs) {
  ASSIGN_OR_RETURN(const auto outcomes, inputs.Message<v1::Outcomes>(task.outcomes()));
  Judged rows;
  bool fits = true;
  if (task.has_ranking()) {
    ASSIGN_OR_RETURN(const auto ranking, inputs.Message<v1::RankedModules>(task.ranking()));
    rows.trained_share = ranking.trained_rows() / std::max(1.0, 1.0 * ranking.modules_size());
    for (const v1::RankedModule& module : ranking.modules()) {
      fits &= rows.Add(module.row(), module.risk(), module.flagged(), outcomes);
    }
  } else {
    ASSIGN_OR_RETURN(const auto folds, inputs.Message<v1::OutOfFold>(task.out_of_fold()));
    fits = folds.flagged_size() == folds.risks_size();
    for (int row = 0; fits && row < folds.risks_size(); ++row) {
      fits = rows.Add(row, folds.risks(row), folds.flagged(row), outcomes);
    }
  }
  if (!fits || rows.risks.empty()) return absl::DataLossError("the risks do not fit the outcomes");
  return rows;
}

v1::Estimate ToMessage(const Estimate& estimate) {
  v1::Estimate message;
  message.set_value(estimate.value);
  if (std::isnan(estimate.low)) return message;
  message.set_low(estimate.low);
  message.set_high(estimate.high);
  return message;
}

v1::OrderScores ScoreOrder(absl::string_view order, std::span<const double> scores, double balance,
                           const Judged& rows) {
  v1::OrderScores message;
  message.set_order(std::string(order));
  const Estimate auc = EstimateAuc(scores, rows.labels);
  if (!std::isnan(auc.value)) *message.mutable_auc() = ToMessage(auc);
  if (!std::isnan(balance)) message.set_balance(balance);
  if (rows.sizes.empty()) return message;
  const EffortMeasures effort = MeasureEffort(scores, rows.sizes, rows.defects);
  if (std::isnan(effort.defects_found)) return message;
  message.set_defects_found(effort.defects_found);
  message.set_false_alarms(effort.false_alarms);
  if (!std::isnan(effort.popt)) message.set_popt(effort.popt);
  return message;
}

double LowerMedian(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

void AddSizeOrders(const Judged& rows, v1::Assessment& assessment) {
  *assessment.add_orders() =
      ScoreOrder("risk-per-line", RisksPerLine(rows.risks, rows.sizes), kMissing, rows);
  for (const SizeBaseline baseline : kSizeBaselines) {
    const std::vector<double> scores = BaselineScores(baseline, rows.sizes);
    const double balance = Balance(scores, rows.labels, LowerMedian(scores));
    v1::OrderScores& message = *assessment.add_orders() =
        ScoreOrder(NameOf(baseline), scores, balance, rows);
    if (!message.has_auc()) continue;
    *message.mutable_lead_of_risk() = ToMessage(EstimateAucLead(rows.risks, scores, rows.labels));
  }
}

void AddCaveats(bool cross_validated, v1::Assessment& assessment) {
  const uint32_t defective = assessment.defective_rows();
  const uint32_t fewest = std::min(defective, assessment.rows() - defective);
  const char* kind = fewest == defective ? "defective" : "clean";
  if (fewest == 0) {
    assessment.add_notes(absl::StrCat("No labelled row is ", kind, ", so AUC and Balance ",
                                      defective == 0 ? "and the effort measures " : "",
                                      "are undefined."));
  } else if (fewest == 1) {
    assessment.add_notes(absl::StrCat(
        "Only one row is ", kind, ", so the scores rest on that row and have no interval.",
        cross_validated ? " Its risk came from a model that saw none like it." : ""));
  } else if (fewest < kFewRowsOfClass) {
    assessment.add_notes(absl::StrCat("Only ", fewest, " rows are ", kind,
                                      ", so the scores and their intervals are rough."));
  }
  if (assessment.orders(0).has_defects_found() && !assessment.orders(0).has_popt()) {
    assessment.add_notes("All modules have as many defects per line, so Popt is undefined.");
  }
}

}  // namespace

absl::StatusOr<TaskOutput> Run(const v1::AssessTask& task, Inputs& inputs) {
  ASSIGN_OR_RETURN(const Judged rows, ReadRows(task, inputs));
  TaskOutput output;
  v1::Assessment& assessment = *output.result.mutable_assessment();
  assessment.set_rows(rows.labels.size());
  assessment.set_defective_rows(std::ranges::count(rows.labels, kDefective));
  *assessment.add_orders() = ScoreOrder("risk", rows.risks, Balance(rows.flags, rows.labels), rows);
  if (!rows.sizes.empty()) AddSizeOrders(rows, assessment);
  if (rows.trained_share > kInSampleShare) {
    assessment.set_is_in_sample(true);
    assessment.add_notes(
        "The model was trained on nearly all of these rows, so these scores flatter it; go by its "
        "cross-validation.");
  }
  AddCaveats(/*cross_validated=*/!task.has_ranking(), assessment);
  return output;
}

}  // namespace faultgrid
