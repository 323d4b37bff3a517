#include "client/grid/export.h"

#include <ostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "client/grid/json.h"
#include "client/grid/sheets.h"
#include "system/files.h"

namespace faultgrid {
namespace {

absl::Status Write(const Sheet& sheet, SheetFormat format, const std::filesystem::path& path) {
  return WriteFile(path, [&](std::ostream& out) { WriteSheet(sheet, format, out); });
}

// A row for each repeat and row of the table, with its fold, its label and each learner's risk.
absl::StatusOr<Sheet> RiskSheet(Client& client, const v1::MetaBaseRow& row) {
  ASSIGN_OR_RETURN(const auto table, client.GetMessage<v1::Table>(row.table().blob()));
  Sheet sheet{.columns = {{"repeat"}, {"row"}, {"fold"}, {"defective"}}};
  const int rows = table.labels_size();
  for (const v1::Cell& cell : row.cells()) {
    sheet.columns.push_back({cell.learner()});
    size_t line = 0;
    for (int repeat = 0; repeat < cell.repeats_size(); ++repeat) {
      ASSIGN_OR_RETURN(const auto predicted,
                       client.GetMessage<v1::OutOfFold>(cell.repeats(repeat).out_of_fold()));
      if (predicted.risks_size() != rows || predicted.folds_size() != rows) {
        return absl::DataLossError("the stored risks do not fit the table " + row.table().name());
      }
      for (int i = 0; i < rows; ++i, ++line) {
        if (line == sheet.rows.size()) {
          const int64_t number = i < table.row_numbers_size() ? table.row_numbers(i) : i + 1;
          sheet.rows.push_back({int64_t{repeat + 1}, number, int64_t{predicted.folds(i) + 1},
                                int64_t{table.labels(i)}});
        }
        sheet.rows[line].emplace_back(predicted.risks(i));
      }
    }
  }
  return sheet;
}

}  // namespace

absl::Status ExportGrid(Client& client, const v1::JobAnswer& answer,
                        const std::filesystem::path& folder) {
  const v1::MetaBase& base = answer.grid().meta_base();
  RETURN_IF_ERROR(MakeFolder(folder / "risks"));
  const Sheet meta_base = MetaBaseSheet(base);
  RETURN_IF_ERROR(Write(meta_base, SheetFormat::kCsv, folder / "metabase.csv"));
  RETURN_IF_ERROR(Write(meta_base, SheetFormat::kArff, folder / "metabase.arff"));
  RETURN_IF_ERROR(
      WriteFile(folder / "metabase.json", [&](std::ostream& out) { WriteGridJson(answer, out); }));
  RETURN_IF_ERROR(Write(RepeatSheet(base), SheetFormat::kCsv, folder / "scores.csv"));
  for (const v1::MetaBaseRow& row : base.rows()) {
    ASSIGN_OR_RETURN(const Sheet risks, RiskSheet(client, row));
    // Whoever submitted the job chose the name, and it must not lead out of the folder.
    const std::string name = absl::StrReplaceAll(
        row.table().name(), {{"%", "%25"}, {"/", "%2F"}, {absl::string_view("\0", 1), "%00"}});
    RETURN_IF_ERROR(Write(risks, SheetFormat::kCsv, folder / "risks" / (name + ".csv")));
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
