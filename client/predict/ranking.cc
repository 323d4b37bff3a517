#include "client/predict/ranking.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"
#include "engine/prediction/module_names.h"
#include "formats/output/sarif.h"

namespace faultgrid {
namespace {

Cell SizeOf(const v1::RankedModule& module) {
  if (!module.has_size()) return {};
  const bool is_whole =
      module.size() == std::floor(module.size()) && std::abs(module.size()) < 1e15;
  return is_whole ? Cell(static_cast<int64_t>(module.size())) : Cell(module.size());
}

// Such as "2 defects, changed".
std::string Past(const v1::ReleaseHistory& history) {
  if (history.is_new()) return "new";
  const double defects = history.earlier_defects();
  return absl::StrCat(
      defects > 0 ? absl::StrCat(defects, defects == 1 ? " defect" : " defects") : "clean",
      history.changed_share() > 0 ? ", changed" : ", unchanged");
}

}  // namespace

Ranking::Ranking(const v1::PredictAnswer& answer, v1::RankedModules ranked, v1::ModuleNames names,
                 size_t top)
    : answer_(answer),
      ranked_(std::move(ranked)),
      names_(std::move(names)),
      modules_(ranked_.modules_size()),
      flagged_(std::ranges::count_if(ranked_.modules(), &v1::RankedModule::flagged)) {
  if (top > 0 && top < modules_) ranked_.mutable_modules()->DeleteSubrange(top, modules_ - top);
}

const v1::ModuleTable& Ranking::TableOf(const v1::PredictAnswer& answer) {
  return answer.has_target() ? answer.target() : answer.model().training().table();
}

std::string Ranking::Heading() const {
  return absl::StrCat(
      TableOf(answer_).info().name(), ": the first ", ranked_.modules_size(), " of ",
      Counted(modules_, "module"), " by ", answer_.has_target() ? "" : "out-of-fold ",
      answer_.per_line() ? "risk per line" : "risk", "; ", flagged_, " flagged in all");
}

Sheet Ranking::SheetForPeople() const {
  const v1::Training& training = answer_.model().training();
  const bool has_names = !names_.names().empty();
  Sheet sheet{.columns = {{"rank"}, {has_names ? "module" : "row"}, {"risk", 2}}};
  if (training.has_size_column()) sheet.columns.push_back({training.size_name(), 1});
  sheet.columns.push_back({"because of"});
  if (HasHistory()) sheet.columns.push_back({"since " + training.table().info().name()});
  for (const v1::RankedModule& module : ranked_.modules()) {
    const std::string name = Name(module);
    std::vector<Cell>& row = sheet.rows.emplace_back();
    row = {int64_t{module.rank()}, name.empty() ? Cell(RowNumber(module)) : name, module.risk()};
    if (training.has_size_column()) row.push_back(SizeOf(module));
    row.emplace_back(Reasons(module));
    if (HasHistory()) row.emplace_back(Past(module.history()));
  }
  return sheet;
}

Sheet Ranking::SheetForPrograms() const {
  Sheet sheet{.title = "faultgrid-predict",
              .columns = {{"rank"},
                          {"row"},
                          {"module"},
                          {"risk"},
                          {"size"},
                          {"flagged"},
                          {"reasons"},
                          {"is_new"},
                          {"earlier_defects"},
                          {"changed_share"}}};
  sheet.rows.reserve(ranked_.modules_size());
  for (const v1::RankedModule& module : ranked_.modules()) {
    const v1::ReleaseHistory& history = module.history();
    const bool has_past = module.has_history() && !history.is_new();
    sheet.rows.push_back({int64_t{module.rank()}, RowNumber(module), Name(module), module.risk(),
                          SizeOf(module), int64_t{module.flagged()}, Reasons(module),
                          module.has_history() ? Cell(int64_t{history.is_new()}) : Cell(),
                          has_past ? Cell(history.earlier_defects()) : Cell(),
                          has_past ? Cell(history.changed_share()) : Cell()});
  }
  return sheet;
}

void Ranking::WriteSarif(std::ostream& out) const {
  const SarifRule rule = {
      .id = "defect-risk",
      .title = "Likely to have a defect",
      .description =
          "A model that learned from this project's past defects ranks the module among "
          "the likeliest to have one. This is a forecast, not a defect that was found.",
      .help = "Review and test the module before those of a lower rank."};
  std::vector<Finding> findings;
  for (const v1::RankedModule& module : ranked_.modules()) {
    if (!module.flagged()) continue;
    const std::string name =
        Name(module).empty() ? absl::StrCat("row ", RowNumber(module)) : Name(module);
    const std::string reasons = Reasons(module);
    findings.push_back(
        {.file = IsPath(name) ? name : TableOf(answer_).file(),
         .logical_name = IsPath(name) ? "" : name,
         .rank = module.rank(),
         .message = absl::StrFormat("%s has a risk of %.2f, rank %d of %d%s.", name, module.risk(),
                                    module.rank(), modules_,
                                    reasons.empty() ? "" : ", because of " + reasons),
         .properties = {
             {"risk", module.risk()}, {"row", RowNumber(module)}, {"size", SizeOf(module)}}});
  }
  faultgrid::WriteSarif(rule, findings, out);
}

int64_t Ranking::RowNumber(const v1::RankedModule& module) const {
  const bool is_listed = std::cmp_less(module.row(), names_.row_numbers_size());
  return is_listed ? names_.row_numbers(module.row()) : module.row() + 1;
}

std::string Ranking::Name(const v1::RankedModule& module) const {
  return std::cmp_less(module.row(), names_.names_size()) ? names_.names(module.row()) : "";
}

std::string Ranking::Reasons(const v1::RankedModule& module) const {
  std::string text =
      absl::StrJoin(module.reasons(), ", ", [&](std::string* out, const v1::RiskReason& reason) {
        if (std::cmp_greater_equal(reason.column(), ranked_.columns_size())) return;
        absl::StrAppend(out, ranked_.columns(reason.column()), " ");
        if (reason.has_number()) {
          absl::StrAppend(out, reason.number());
        } else {
          absl::StrAppend(out, reason.has_category() ? reason.category() : "unknown");
        }
      });
  const std::string& trait = module.risky_trait();
  if (trait.empty()) return text;
  return absl::StrCat(
      text, text.empty() ? "" : ", ",
      absl::ascii_ispunct(trait.back()) ? "its package" : "'" + trait + "' in its name");
}

bool Ranking::HasHistory() const {
  return !ranked_.modules().empty() && ranked_.modules(0).has_history();
}

}  // namespace faultgrid
